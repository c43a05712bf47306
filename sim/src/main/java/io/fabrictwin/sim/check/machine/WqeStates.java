package io.fabrictwin.sim.check.machine;

import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;

/** The state of every send queue and WQE, moved on by {@link PostingRules}. */
public final class WqeStates {
    public enum Phase {
        UNPOSTED,
        SLOTTED,
        LANDED,
        COMPLETED
    }

    /** A queue's counts of WQEs: those of the rules, the leading completed ones, and the descriptors in its ring. */
    public enum QueueCounter {
        RESERVED,
        TURN,
        RUNG,
        COMPLETED,
        RETIRED,
        DESCRIPTORS
    }

    private static final Phase[] PHASES = Phase.values();
    private static final int CURSORS = QueueCounter.values().length;

    private final UnrolledPlan code;
    private final StateVector cells;

    private final int cursors;
    private final int phases;
    private final int slots;
    private final int doorbells;

    /** By queue, the first of the cells that say which post has each slot. */
    private final int[] holders;

    WqeStates(UnrolledPlan code, StateVector cells) {
        this.code = code;
        this.cells = cells;

        cursors = cells.reserve(CURSORS * code.queues.size());
        phases = cells.reserve(code.posts.size());
        slots = cells.reserve(code.posts.size());
        doorbells = cells.reserve(1);
        holders = new int[code.queues.size()];
        int next = cells.reserve(code.posts.size());
        for (UnrolledQueue queue : code.queues) {
            holders[queue.id] = next;
            next += queue.posts.size();
        }
    }

    public int get(UnrolledQueue queue, QueueCounter cursor) {
        return cells.getInt(cell(queue, cursor));
    }

    private int cell(UnrolledQueue queue, QueueCounter cursor) {
        return cursors + CURSORS * queue.id + cursor.ordinal();
    }

    public Phase phase(PostedWqe post) {
        return PHASES[cells.getInt(phases + post.number)];
    }

    public boolean reached(PostedWqe post, Phase phase) {
        return phase(post).compareTo(phase) >= 0;
    }

    private void enter(PostedWqe post, Phase phase) {
        cells.set(phases + post.number, phase.ordinal());
    }

    public int slot(PostedWqe post) {
        return cells.getInt(slots + post.number);
    }

    public PostedWqe at(UnrolledQueue queue, int slot) {
        return code.posts.get(cells.getInt(holders[queue.id] + slot));
    }

    /** Whether the cursor has passed its slot. */
    public boolean passed(PostedWqe post, QueueCounter cursor) {
        return phase(post) != Phase.UNPOSTED && slot(post) < get(post.queue, cursor);
    }

    public long doorbells() {
        return cells.get(doorbells);
    }

    boolean drained(UnrolledQueue queue) {
        return queue.context.rules.drained(get(queue, QueueCounter.RUNG), get(queue, QueueCounter.COMPLETED));
    }

    void reserve(PostedWqe post) {
        int slot = get(post.queue, QueueCounter.RESERVED);
        cells.add(cell(post.queue, QueueCounter.RESERVED), 1);
        cells.set(slots + post.number, slot);
        cells.set(holders[post.queue.id] + slot, post.number);
        enter(post, Phase.SLOTTED);
    }

    boolean ringHasRoom(UnrolledQueue queue) {
        return get(queue, QueueCounter.DESCRIPTORS) < queue.context.ringDepth;
    }

    /** Hands the proxy one op's WQEs, which have their slots. */
    void enqueued(UnrolledQueue queue) {
        cells.add(cell(queue, QueueCounter.DESCRIPTORS), 1);
        runProxy(queue);
    }

    /** A slow proxy only delays what the NIC may delay anyway, so it posts as soon as the rules let it. */
    private void runProxy(UnrolledQueue queue) {
        while (get(queue, QueueCounter.TURN) < get(queue, QueueCounter.RESERVED)) {
            PostedWqe next = at(queue, get(queue, QueueCounter.TURN));
            if ((next.drains != null && !drained(next.drains)) || !canWrite(next)) {
                return;
            }
            write(next);
        }
    }

    /** Writing a WQE shows nobody anything, so a poster's waits for the batch, for room and for its turn are one. */
    boolean canWrite(PostedWqe post) {
        return slot(post) == get(post.queue, QueueCounter.TURN) && (batchFull(post) || hasRoom(post));
    }

    public boolean hasRoom(PostedWqe post) {
        return post.rules().hasRoom(slot(post), get(post.queue, QueueCounter.COMPLETED));
    }

    private boolean batchFull(PostedWqe post) {
        return post.rules().batchFull(slot(post), get(post.queue, QueueCounter.RUNG));
    }

    /** Returns false if it only rang for a full batch, and has yet to write. */
    public boolean write(PostedWqe post) {
        int slot = slot(post);
        if (batchFull(post)) {
            ring(post.queue, slot);
            return false;
        }
        if (post.rules().rings(post.wqe, slot, get(post.queue, QueueCounter.RUNG))) {
            ring(post.queue, slot + 1);
        }
        cells.set(cell(post.queue, QueueCounter.TURN), slot + 1L);
        return true;
    }

    void ring(UnrolledQueue queue, int end) {
        if (end > get(queue, QueueCounter.RUNG)) {
            cells.set(cell(queue, QueueCounter.RUNG), end);
            cells.add(doorbells, 1);
        }
    }

    public boolean canMove(PostedWqe post) {
        boolean overtakes = post.rules().payloadsOvertake();
        return switch (phase(post)) {
            case UNPOSTED, COMPLETED -> false;
            case SLOTTED ->
                passed(post, QueueCounter.RUNG)
                        && (overtakes
                                ? !post.tagged || followsPiece(post, Phase.LANDED)
                                : follows(post, Phase.LANDED, post.get));
            case LANDED -> overtakes ? followsPiece(post, Phase.COMPLETED) : follows(post, Phase.COMPLETED, true);
        };
    }

    /** An op's counter and its tag speak for all of its pieces, which a proxy posts side by side. */
    private boolean followsPiece(PostedWqe post, Phase phase) {
        return post.piece == 0 || reached(at(post.queue, slot(post) - 1), phase);
    }

    /** Whether the WQEs that it may not overtake have reached the phase. */
    private boolean follows(PostedWqe post, Phase phase, boolean getsToo) {
        int first = post.rules().inOrder() ? get(post.queue, QueueCounter.RETIRED) : Integer.MAX_VALUE;
        for (int slot = slot(post) - 1; slot >= first; slot--) {
            PostedWqe earlier = at(post.queue, slot);
            if (earlier.peer == post.peer && (getsToo || !earlier.get)) {
                boolean speaksForTheRest = earlier.get || !getsToo || phase == Phase.COMPLETED;
                if (speaksForTheRest || !reached(earlier, phase)) {
                    return reached(earlier, phase);
                }
            }
        }
        return true;
    }

    public void move(PostedWqe post) {
        if (phase(post) == Phase.LANDED) {
            complete(post);
        } else {
            enter(post, Phase.LANDED);
        }
    }

    private void complete(PostedWqe post) {
        UnrolledQueue queue = post.queue;
        enter(post, Phase.COMPLETED);
        cells.add(cell(queue, QueueCounter.COMPLETED), 1);

        int slot = get(queue, QueueCounter.RETIRED);
        for (; slot < get(queue, QueueCounter.RUNG) && reached(at(queue, slot), Phase.COMPLETED); slot++) {
            if (queue.context.proxied && at(queue, slot).last) {
                cells.add(cell(queue, QueueCounter.DESCRIPTORS), -1);
            }
        }
        cells.set(cell(queue, QueueCounter.RETIRED), slot);
        if (queue.context.proxied) {
            runProxy(queue);
        }
    }
}
