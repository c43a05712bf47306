package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.model.ops.Dtype;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The records that Java and C++ exchange. Every field is a word, and {@link NativeLayout} makes a struct of each. */
public final class Structs {
    static final List<Class<? extends Record>> ALL = List.of(
            ProgramHead.class,
            LinkSpec.class,
            QueueSpec.class,
            Route.class,
            CheckTotals.class,
            StuckLane.class,
            HostStep.class);

    private Structs() {}

    /** How blocks reach a send queue. */
    enum Ring {
        /** The barrier's, which only the host uses. */
        NO_RING,
        /** Descriptors, which the proxy takes as they appear. */
        PROXY_RING,
        /** Descriptors behind a doorbell in host memory, for a device that has no queue for a GPU. */
        DOORBELL_RING,
        /** EFA's own WQEs and doorbell. */
        EFA_RING
    }

    /**
     * @param sharesMemory whether ranks of this node reach into this one's buffers, and {@code sharesSignals} its flags
     * @param flags the plan's, then the barrier's. Each has a word, and after all of those one for the NIC's atomics
     * @param defers whether any rank may end with WQEs unrung
     * @param nicSignals whether the NIC's atomics go to GPU memory
     * @param specialised whether timed runs use the specialised kernel where it fits
     */
    record ProgramHead(
            long rank,
            long hostBytes,
            long gpuBytes,
            boolean sharesMemory,
            boolean sharesSignals,
            long planFlags,
            long flags,
            long marks,
            boolean defers,
            boolean inKernels,
            boolean nicSignals,
            boolean specialised) {}

    /**
     * One end of a connection to a peer.
     *
     * @param pipeline the one that a policy chose, or -1
     * @param ibCast whether RCCL's IB-CAST backend would make it
     * @param gpuPosts whether blocks write its endpoint's WQEs
     */
    record LinkSpec(
            long peer,
            long nic,
            long endpoint,
            boolean sends,
            long depth,
            long pipeline,
            long creationOrder,
            boolean ibCast,
            boolean gpuPosts) {}

    /**
     * A send queue.
     *
     * @param shared whether several lanes post or ring here, so that the model could not choose its doorbells beforehand
     * @param wqes in one run
     * @param link with {@code counter}, those of all its WQEs where it is an EFA ring
     */
    record QueueSpec(
            long depth,
            long maxBatch,
            boolean shared,
            long wqes,
            boolean sequenced,
            Ring ring,
            long ringDepth,
            long link,
            long counter) {}

    /** What a write's immediate data stands for: a flag to raise or store in, or -1, in a sequenced stream, or -1. */
    record Route(long stream, long flag, boolean stores, long value) {}

    /**
     * What a rank's checks have found over all runs.
     *
     * @param roundedElements those that are within their tolerance, but not equal
     * @param wrongLane with the place and the op, where the first wrong byte was found; -1 for the check after a run
     */
    public record CheckTotals(
            long checkedBytes,
            long checkedElements,
            long wrongBytes,
            long wrongElements,
            long roundedElements,
            long wrongPlace,
            long wrongLane,
            long wrongOp) {}

    /** @param value of the flag that it waits for, if it does */
    public record StuckLane(long lane, long op, long kind, long value) {}

    /** What a host does on a stream of the real library. */
    public enum StepKind {
        STEP_ALL_REDUCE,
        STEP_ALL_GATHER,
        STEP_REDUCE_SCATTER,
        STEP_BROADCAST,
        STEP_REDUCE,
        STEP_SEND,
        STEP_RECV,
        STEP_GROUP_START,
        STEP_GROUP_END,
        /** For {@code bytes} nanoseconds. */
        STEP_COMPUTE,
        /** Records event {@code peer}. */
        STEP_RECORD,
        STEP_AWAIT,
        /** Writes member {@code peer}'s input, from {@code input} bytes into it, at {@code output}. */
        STEP_FILL,
        /** Compares what is at {@code output} with that, or for a peer of -1 with the sum over all members. */
        STEP_CHECK,
        STEP_SPOIL
    }

    /**
     * @param comm the communicator's place among the rank's
     * @param peer a send's or a receive's, or a root, as an index in the communicator
     * @param bytes the count that the library takes, in bytes
     * @param members of a call that sums; otherwise 0
     * @param seed tells one group's inputs from another's
     */
    public record HostStep(
            StepKind kind,
            long stream,
            long comm,
            Dtype dtype,
            long peer,
            long bytes,
            long input,
            long output,
            long members,
            long seed) {}

    public static long[] words(Stream<? extends Record> records) {
        return records.flatMapToLong(each -> Arrays.stream(each.getClass().getRecordComponents())
                        .mapToLong(component -> word(each, component)))
                .toArray();
    }

    private static long word(Record record, RecordComponent component) {
        try {
            Object value = component.getAccessor().invoke(record);
            return value instanceof Enum<?> choice
                    ? choice.ordinal()
                    : value instanceof Boolean flag ? flag ? 1 : 0 : (Long) value;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(component.toString(), e);
        }
    }

    /** Of a record whose fields are all {@code long}. */
    public static <T extends Record> T read(Class<T> type, Reply in) {
        Object[] fields = LongStream.generate(in::word)
                .limit(type.getRecordComponents().length)
                .boxed()
                .toArray();
        try {
            return type.cast(type.getDeclaredConstructors()[0].newInstance(fields));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.toString(), e);
        }
    }
}
