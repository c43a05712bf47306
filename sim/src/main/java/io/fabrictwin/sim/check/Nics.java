package io.fabrictwin.sim.check;

/** The state of every send queue and WQE, moved on by {@link PostingRules}. */
final class Nics {
    enum Phase {
        UNPOSTED,
        SLOTTED,
        LANDED,
        COMPLETED
    }

    /** A queue's counts of WQEs: those of the rules, the leading completed ones, and the descriptors in its ring. */
    enum Cursor {
        RESERVED,
        TURN,
        RUNG,
        COMPLETED,
        RETIRED,
        DESCRIPTORS
    }

    private static final Phase[] PHASES = Phase.values();
    private static final int CURSORS = Cursor.values().length;

    private final Unrolled code;
    private final Cells cells;

    private final int cursors;
    private final int phases;
    private final int slots;
    private final int doorbells;

    /** By queue, the first of the cells that say which post has each slot. */
    private final int[] holders;

    Nics(Unrolled code, Cells cells) {
        this.code = code;
        this.cells = cells;

        cursors = cells.reserve(CURSORS * code.queues.size());
        phases = cells.reserve(code.posts.size());
        slots = cells.reserve(code.posts.size());
        doorbells = cells.reserve(1);
        holders = new int[code.queues.size()];
        int next = cells.reserve(code.posts.size());
        for (Queue queue : code.queues) {
            holders[queue.id] = next;
            next += queue.posts.size();
        }
    }

    int get(Queue queue, Cursor cursor) {
        return cells.getInt(cell(queue, cursor));
    }

    private int cell(Queue queue, Cursor cursor) {
        return cursors + CURSORS * queue.id + cursor.ordinal();
    }

    Phase phase(Post post) {
        return PHASES[cells.getInt(phases + post.number)];
    }

    boolean reached(Post post, Phase phase) {
        return phase(post).compareTo(phase) >= 0;
    }

    private void enter(Post post, Phase phase) {
        cells.set(phases + post.number, phase.ordinal());
    }

    int slot(Post post) {
        return cells.getInt(slots + post.number);
    }

    Post at(Queue queue, int slot) {
        return code.posts.get(cells.getInt(holders[queue.id] + slot));
    }

    /** Whether the cursor has passed its slot. */
    boolean passed(Post post, Cursor cursor) {
        return phase(post) != Phase.UNPOSTED && slot(post) < get(post.queue, cursor);
    }

    long doorbells() {
        return cells.get(doorbells);
    }

    boolean drained(Queue queue) {
        return queue.context.rules.drained(get(queue, Cursor.RUNG), get(queue, Cursor.COMPLETED));
    }

    void reserve(Post post) {
        int slot = get(post.queue, Cursor.RESERVED);
        cells.add(cell(post.queue, Cursor.RESERVED), 1);
        cells.set(slots + post.number, slot);
        cells.set(holders[post.queue.id] + slot, post.number);
        enter(post, Phase.SLOTTED);
    }

    boolean ringHasRoom(Queue queue) {
        return get(queue, Cursor.DESCRIPTORS) < queue.context.ringDepth;
    }

    /** Hands the proxy one op's WQEs, which have their slots. */
    void enqueued(Queue queue) {
        cells.add(cell(queue, Cursor.DESCRIPTORS), 1);
        runProxy(queue);
    }

    /** A slow proxy only delays what the NIC may delay anyway, so it posts as soon as the rules let it. */
    private void runProxy(Queue queue) {
        while (get(queue, Cursor.TURN) < get(queue, Cursor.RESERVED)) {
            Post next = at(queue, get(queue, Cursor.TURN));
            if ((next.drains != null && !drained(next.drains)) || !canWrite(next)) {
                return;
            }
            write(next);
        }
    }

    /** Writing a WQE shows nobody anything, so a poster's waits for the batch, for room and for its turn are one. */
    boolean canWrite(Post post) {
        return slot(post) == get(post.queue, Cursor.TURN) && (batchFull(post) || hasRoom(post));
    }

    boolean hasRoom(Post post) {
        return post.rules().hasRoom(slot(post), get(post.queue, Cursor.COMPLETED));
    }

    private boolean batchFull(Post post) {
        return post.rules().batchFull(slot(post), get(post.queue, Cursor.RUNG));
    }

    /** Returns false if it only rang for a full batch, and has yet to write. */
    boolean write(Post post) {
        int slot = slot(post);
        if (batchFull(post)) {
            ring(post.queue, slot);
            return false;
        }
        if (post.rules().rings(post.wqe, slot, get(post.queue, Cursor.RUNG))) {
            ring(post.queue, slot + 1);
        }
        cells.set(cell(post.queue, Cursor.TURN), slot + 1L);
        return true;
    }

    void ring(Queue queue, int end) {
        if (end > get(queue, Cursor.RUNG)) {
            cells.set(cell(queue, Cursor.RUNG), end);
            cells.add(doorbells, 1);
        }
    }

    boolean canMove(Post post) {
        boolean overtakes = post.rules().payloadsOvertake();
        return switch (phase(post)) {
            case UNPOSTED, COMPLETED -> false;
            case SLOTTED ->
                passed(post, Cursor.RUNG)
                        && (overtakes
                                ? !post.tagged || followsPiece(post, Phase.LANDED)
                                : follows(post, Phase.LANDED, post.get));
            case LANDED -> overtakes ? followsPiece(post, Phase.COMPLETED) : follows(post, Phase.COMPLETED, true);
        };
    }

    /** An op's counter and its tag speak for all of its pieces, which a proxy posts side by side. */
    private boolean followsPiece(Post post, Phase phase) {
        return post.piece == 0 || reached(at(post.queue, slot(post) - 1), phase);
    }

    /** Whether the WQEs that it may not overtake have reached the phase. */
    private boolean follows(Post post, Phase phase, boolean getsToo) {
        int first = post.rules().inOrder() ? get(post.queue, Cursor.RETIRED) : Integer.MAX_VALUE;
        for (int slot = slot(post) - 1; slot >= first; slot--) {
            Post earlier = at(post.queue, slot);
            if (earlier.peer == post.peer && (getsToo || !earlier.get)) {
                boolean speaksForTheRest = earlier.get || !getsToo || phase == Phase.COMPLETED;
                if (speaksForTheRest || !reached(earlier, phase)) {
                    return reached(earlier, phase);
                }
            }
        }
        return true;
    }

    void move(Post post) {
        if (phase(post) == Phase.LANDED) {
            complete(post);
        } else {
            enter(post, Phase.LANDED);
        }
    }

    private void complete(Post post) {
        Queue queue = post.queue;
        enter(post, Phase.COMPLETED);
        cells.add(cell(queue, Cursor.COMPLETED), 1);

        int slot = get(queue, Cursor.RETIRED);
        for (; slot < get(queue, Cursor.RUNG) && reached(at(queue, slot), Phase.COMPLETED); slot++) {
            if (queue.context.proxied && at(queue, slot).last) {
                cells.add(cell(queue, Cursor.DESCRIPTORS), -1);
            }
        }
        cells.set(cell(queue, Cursor.RETIRED), slot);
        if (queue.context.proxied) {
            runProxy(queue);
        }
    }
}
