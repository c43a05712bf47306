package io.fabrictwin.model.ops;

import io.fabrictwin.model.Api;

/**
 * One operation of a lane: a flyweight that a {@link Script} fills and an engine reads, so that a plan of millions of
 * transfers allocates nothing. Each method named after an {@link OpKind} clears the op first; ranges are set afterwards.
 *
 * <p>Signals and counters are one array of 64-bit flags a rank, all starting at 0. Ranks are absolute.
 */
@Api({
    "put",
    "get",
    "flush",
    "notify",
    "await",
    "read",
    "write",
    "copy",
    "compute",
    "round",
    "from",
    "into",
    "signal",
    "counter",
    "aggregate"
})
public final class Op {
    public static final int NONE = -1;

    private static final int AGGREGATE = 1;
    private static final int RELAXED = 2;
    private static final int EXACT = 4;
    private static final int STORE = 8;
    private static final int IN_SWITCH = 16;
    private static final int OVERHEAD = 32;
    private static final int NIC = 1 << 16;
    private static final int TAG = 1 << 17;
    private static final int HELD_BACK = 1 << 18;

    /** The flags' top byte is how many of its flag's high bits a wait ignores. */
    private static final int IGNORED_BITS = 24;

    private static final int FUSED = 64;

    private final Range source = new Range();
    private final Range target = new Range();
    private final Range addend = new Range();
    private OpKind kind = OpKind.SKIP;
    private int context;
    private int peer;
    private int signal;
    private int counter;
    private int legs;
    private int flags;
    private long value;
    private double rate = Double.POSITIVE_INFINITY;
    private long repeats;
    private Dtype dtype = Dtype.FP32;
    private Epilogue epilogue = Epilogue.NONE;

    private Op start(OpKind kind, long value) {
        this.kind = kind;
        this.value = value;
        context = NONE;
        peer = NONE;
        signal = NONE;
        counter = NONE;
        legs = 1;
        flags = 0;
        rate = Double.POSITIVE_INFINITY;
        repeats = 0;
        dtype = Dtype.FP32;
        epilogue = Epilogue.NONE;
        source.clear();
        target.clear();
        addend.clear();
        return this;
    }

    /** Nothing: for an index at which a script has no work. */
    public Op skip() {
        return start(OpKind.SKIP, 0);
    }

    /** An asynchronous write through the NIC, from a local source into the peer's target. Both may be empty. */
    public Op put(int context, int peer) {
        return start(OpKind.PUT, 1).through(context, peer);
    }

    /** An asynchronous read through the NIC, from the peer's source into a local target. */
    public Op get(int context, int peer) {
        return start(OpKind.GET, 1).through(context, peer);
    }

    /** Waits until the context's rung WQEs have completed. */
    public Op flush(int context) {
        return start(OpKind.FLUSH, 0).through(context, NONE);
    }

    /** Adds 1 to a flag of a rank in this node, after the lane's earlier accesses. Leg i goes to rank peer + i. */
    public Op notify(int peer, int signal) {
        return start(OpKind.NOTIFY, 1).through(NONE, peer).signal(signal);
    }

    /** Waits until a local flag is at least {@code total}. Leg i waits for flag signal + i. */
    public Op await(int signal, long total) {
        return start(OpKind.WAIT, Math.max(0, total)).signal(signal);
    }

    /**
     * A system-scope fence, both ways: the lane's earlier writes and flags have landed before any later op, and its later
     * reads follow its earlier waits.
     */
    public Op fence() {
        return start(OpKind.FENCE, 0);
    }

    /** A {@link #fence} that also makes every put that has reached this rank's NIC readable, as NCCL's flush read does. */
    public Op nicFence() {
        return fence().flag(NIC, true);
    }

    /** Loads the source, in this node. Like every direct access it blocks the lane, and its legs run side by side. */
    public Op read() {
        return start(OpKind.READ, 0);
    }

    /** Stores new values into the target, in this node. */
    public Op write() {
        return start(OpKind.WRITE, 0);
    }

    /** Copies each leg's source to that leg's target, in this node. */
    public Op copy() {
        return start(OpKind.COPY, 0);
    }

    /** Stores into one target the sum of every leg's source and of the addend, if any. Sums are in fp32. */
    public Op reduce(Dtype dtype) {
        return start(OpKind.REDUCE, 0).elements(dtype);
    }

    /** Work that takes this long in every engine. */
    public Op compute(long picoseconds) {
        return start(OpKind.COMPUTE, picoseconds);
    }

    /** The cost of a library's own software, which only the simulator spends. */
    public Op overhead(long picoseconds) {
        return compute(picoseconds).flag(OVERHEAD, true);
    }

    /** Makes a local dynamic buffer live, with this size. */
    public Op alloc(int rank, int buffer, long bytes) {
        return start(OpKind.ALLOC, 0).into(rank, buffer, 0, bytes);
    }

    /** Releases a local buffer: any access not ordered before this is a use after free. */
    public Op free(int rank, int buffer) {
        return start(OpKind.FREE, 0).into(rank, buffer, 0, 0);
    }

    /** Meets every lane of this rank and job, as a kernel boundary does. */
    public Op join() {
        return start(OpKind.JOIN, 0);
    }

    /** Ends the lane's part in a round, and waits for nothing. The round ends when its job's last lane passes. */
    public Op round() {
        return start(OpKind.ROUND, 0);
    }

    /** Passes the job's milestone of this index, whose time is that of the last lane to pass it. */
    public Op milestone(int index) {
        return start(OpKind.MILESTONE, index);
    }

    public Op from(int rank, int buffer, long offset, long bytes) {
        source.set(rank, buffer, offset, bytes);
        return this;
    }

    public Op into(int rank, int buffer, long offset, long bytes) {
        target.set(rank, buffer, offset, bytes);
        return this;
    }

    public Op plus(int rank, int buffer, long offset, long bytes) {
        addend.set(rank, buffer, offset, bytes);
        return this;
    }

    /** The peer's flag that grows by 1 once a put's bytes have landed. */
    public Op signal(int signal) {
        this.signal = signal;
        return this;
    }

    /** The local flag that grows by 1 once a put or get has completed. */
    public Op counter(int counter) {
        this.counter = counter;
        return this;
    }

    /** Gives a notify, wait or direct access several legs; see {@link Range#perLeg}. */
    public Op legs(int legs) {
        this.legs = legs;
        return this;
    }

    /** The type of a direct access's elements, for engines that check values. */
    public Op elements(Dtype dtype) {
        this.dtype = dtype;
        return this;
    }

    /** Leaves the doorbell to a later post. */
    public Op aggregate(boolean on) {
        return flag(AGGREGATE, on);
    }

    /**
     * Lets a notify or put overtake the lane's writes since its last fence, those to its own memory too. Without this it has
     * a fence before it. On a wait, it lets the lane's reads up to its next fence be served before the wait.
     */
    public Op relaxed(boolean on) {
        return flag(RELAXED, on);
    }

    /** Changes the total that a wait is for. Here a negative one is a large unsigned number. */
    public Op total(long total) {
        value = total;
        return this;
    }

    /** Lets a wait pass only while the flag equals the total. */
    public Op exact(boolean on) {
        return flag(EXACT, on);
    }

    /** Has the node's switch sum a reduction's legs, or multicast a copy's. */
    public Op inSwitch(boolean on) {
        return flag(IN_SWITCH, on);
    }

    /** Has a wait compare only so many low bits of the flag and of its total, as for a narrow signal that wraps. */
    public Op bits(int bits) {
        flags = flags & ((1 << IGNORED_BITS) - 1) | (Long.SIZE - bits) << IGNORED_BITS;
        return this;
    }

    /**
     * Stores a flag that rides in the data, as LL's does: in a put's payload, or for a notify in the write just before it. It
     * arrives with those bytes and speaks for no others. An engine may give it the stronger order of an ordinary signal.
     */
    public Op tag(long value) {
        return store(value).flag(TAG, true).relaxed(isRelaxed() || kind == OpKind.NOTIFY);
    }

    /** Makes a put the tail of the lane's earlier ones to its peer: where it could overtake them, it waits for them. */
    public Op heldBack(boolean on) {
        return flag(HELD_BACK, on);
    }

    /** Makes a notify, or a put's signal, store this value rather than add 1. */
    public Op store(long value) {
        this.value = value;
        return flag(STORE, true);
    }

    /** Finishes a reduction row by row; {@link #value} is then the row's width in elements. */
    public Op epilogue(Epilogue epilogue, long rowElements) {
        this.epilogue = epilogue;
        value = rowElements;
        return this;
    }

    /** The most bytes a second that the simulator lets this put, get or direct access move, all legs together. */
    public Op rate(double bytesPerSecond) {
        rate = bytesPerSecond;
        return this;
    }

    /** Marks a direct access that a kernel makes in the same pass as its neighbour, so that it takes no time of its own. */
    public Op fused(boolean on) {
        return flag(FUSED, on);
    }

    /**
     * For the simulator's short cuts alone: the op stands for so many alike ops in a row. Its bytes, its time and what it
     * adds to flags are multiplied, its fixed costs are paid once, and its ranges are not watched for races.
     */
    public Op repeats(long repeats) {
        this.repeats = repeats;
        return this;
    }

    /** For the simulator's short cuts alone: a whole call of the library, by its index among those that they have timed. */
    public Op wholeCall(int index) {
        return start(OpKind.SKIP, index + 1L);
    }

    /** That index, or {@link #NONE}. */
    public int wholeCall() {
        return kind == OpKind.SKIP ? (int) value - 1 : NONE;
    }

    private Op through(int context, int peer) {
        this.context = context;
        this.peer = peer;
        return this;
    }

    private Op flag(int flag, boolean on) {
        flags = on ? flags | flag : flags & ~flag;
        return this;
    }

    public OpKind kind() {
        return kind;
    }

    public Range source() {
        return source;
    }

    public Range target() {
        return target;
    }

    public Range addend() {
        return addend;
    }

    public int context() {
        return context;
    }

    public int peer() {
        return peer;
    }

    public int signal() {
        return signal;
    }

    public int counter() {
        return counter;
    }

    public int legs() {
        return legs;
    }

    /** A wait's total, the value that a notify or put stores, a compute's picoseconds, a milestone's index or an epilogue's row width. */
    public long value() {
        return value;
    }

    public double rate() {
        return rate;
    }

    /** 0 for an op that stands only for itself. */
    public long repeats() {
        return repeats;
    }

    public boolean isFused() {
        return (flags & FUSED) != 0;
    }

    public Dtype dtype() {
        return dtype;
    }

    public Epilogue epilogue() {
        return epilogue;
    }

    public boolean isAggregate() {
        return (flags & AGGREGATE) != 0;
    }

    public boolean isRelaxed() {
        return (flags & RELAXED) != 0;
    }

    public boolean isExact() {
        return (flags & EXACT) != 0;
    }

    public boolean isStore() {
        return (flags & STORE) != 0;
    }

    public boolean isNicFence() {
        return (flags & NIC) != 0;
    }

    public boolean isTag() {
        return (flags & TAG) != 0;
    }

    public boolean isHeldBack() {
        return (flags & HELD_BACK) != 0;
    }

    public int bits() {
        return Long.SIZE - (flags >>> IGNORED_BITS);
    }

    /** The bits of a flag that a wait looks at. */
    public long mask() {
        return -1L >>> (flags >>> IGNORED_BITS);
    }

    /** Whether a wait passes while its flag holds this. A flag keeps all 64 bits, and wraps only in this comparison. */
    public boolean passes(long flag) {
        return passes(flag, value, mask(), isExact());
    }

    /** The comparison is plain and unsigned, as most kernels write it: on two bits, at least 4 is at least 0. */
    public static boolean passes(long flag, long total, long mask, boolean exact) {
        int order = Long.compareUnsigned(flag & mask, total & mask);
        return exact ? order == 0 : order >= 0;
    }

    /** What a notify, or a put's signal, makes of its flag. */
    public long raised(long flag) {
        return isStore() ? value : flag + 1;
    }

    public boolean isInSwitch() {
        return (flags & IN_SWITCH) != 0;
    }

    public boolean isOverhead() {
        return (flags & OVERHEAD) != 0;
    }

    /** Whether the two are the same op, apart from their {@link #value} and where their ranges start. */
    public boolean isLike(Op other) {
        return kind == other.kind
                && flags == other.flags
                && legs == other.legs
                && rate == other.rate
                && repeats == other.repeats
                && context == other.context
                && peer == other.peer
                && signal == other.signal
                && counter == other.counter
                && source.isLike(other.source)
                && target.isLike(other.target)
                && addend.isLike(other.addend);
    }
}
