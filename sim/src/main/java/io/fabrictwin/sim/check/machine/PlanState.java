package io.fabrictwin.sim.check.machine;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.machine.WqeStates.QueueCounter;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledContext;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.UnrolledQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a plan may do next, with no clock. Any agent that can move may move, and an order is a sequence of such moves. A
 * race is a state in which two conflicting accesses are under way, and a hang one in which a lane is left and nobody can
 * move.
 */
public final class PlanState {
    /** The stages of a post that a lane makes itself. */
    static final int DRAIN = 0;

    private static final int RESERVE = 1;
    private static final int WRITE = 2;

    /** What a buffer's cell holds, when not the id of the step that freed it. */
    private static final int LIVE = -1;

    private static final int UNALLOCATED = -2;

    public final UnrolledPlan code;
    public final StateVector cells = new StateVector();
    public final WqeStates nics;
    public final ArrivalState arrivals;
    public final PcieWrites pcie;

    private final int positions;
    private final int stages;
    private final int flags;
    private final int lifetimes;

    /** By lane, the first of the cells in which a flush through the proxy notes how far each ring had got. */
    private final int[] marks;

    public PlanState(UnrolledPlan code) {
        this.code = code;
        positions = cells.reserve(code.lanes.size());
        stages = cells.reserve(code.lanes.size());
        lifetimes = cells.reserve(code.lifetimes.size());
        code.lifetimes.forEach((region, index) -> cells.set(lifetimes + index, atStart(region)));
        flags = cells.reserve(code.flags.size());
        nics = new WqeStates(code, cells);
        arrivals = new ArrivalState(this);
        pcie = new PcieWrites(code, cells, nics);
        int[] most = new int[code.lanes.size()];
        code.queues.stream()
                .map(queue -> queue.context)
                .distinct()
                .forEach(context -> context.flushers.forEach(
                        lane -> most[lane.id] = Math.max(most[lane.id], context.queues.size())));
        marks = new int[most.length];
        int next = cells.reserve(Arrays.stream(most).sum());
        for (int lane = 0; lane < most.length; lane++) {
            marks[lane] = next;
            next += most[lane];
        }
    }

    private int atStart(UnrolledPlan.Region region) {
        return code.plan.buffers().get(region.buffer()).dynamic() ? UNALLOCATED : LIVE;
    }

    /** How many steps the lane has done. */
    public int position(UnrolledLane lane) {
        return cells.getInt(positions + lane.id);
    }

    /** How far it is into the next: the leg, the stage of a post, or the queue of a flush. */
    public int stage(UnrolledLane lane) {
        return cells.getInt(stages + lane.id);
    }

    /** Null once the lane has finished. */
    @Nullable
    public LaneStep next(UnrolledLane lane) {
        int position = position(lane);
        return position < lane.steps.size() ? lane.steps.get(position) : null;
    }

    public boolean isDone(LaneStep step) {
        return position(step.lane) > step.at;
    }

    public long value(Flag flag) {
        return cells.get(flags + flag.id);
    }

    public int mark(UnrolledLane lane, int queue) {
        return cells.getInt(marks[lane.id] + queue);
    }

    public boolean canMove(Agent agent) {
        if (!(agent instanceof UnrolledLane lane)) {
            return agent instanceof PostedWqe post ? nics.canMove(post) : arrivals.canLand((Arrival) agent);
        }
        LaneStep step = next(lane);
        int stage = stage(lane);
        if (step instanceof LaneStep.Wait wait) {
            return passes(wait, stage);
        }
        if (step instanceof LaneStep.Fence fence) {
            return arrivals.drained(fence);
        }
        if (step instanceof PostedWqe post) {
            return canPost(post, stage);
        }
        return step instanceof LaneStep.Flush flush ? canFlush(flush, stage) : step != null;
    }

    private boolean passes(LaneStep.Wait wait, int leg) {
        return wait.passes(value(wait.flags[leg]))
                && (wait.ownStores.isEmpty() || wait.ownStores.stream().allMatch(arrivals::hasLanded));
    }

    private boolean canPost(PostedWqe post, int stage) {
        if (post.queue.context.proxied) {
            return nics.ringHasRoom(post.queue);
        }
        return stage == WRITE
                ? nics.canWrite(post)
                : stage == RESERVE || post.drains == null || nics.drained(post.drains);
    }

    private boolean canFlush(LaneStep.Flush flush, int stage) {
        List<UnrolledQueue> queues = flush.context.queues;
        int queue = stage - preludes(flush.context);
        if (queue < 0 || queues.isEmpty()) {
            return true;
        }
        return flush.context.proxied
                ? nics.get(queues.get(queue), QueueCounter.RETIRED) >= mark(flush.lane, queue)
                : nics.drained(queues.get(queue));
    }

    /** A flush's stages before it waits for each queue: noting the rings, or ringing each queue. */
    private static int preludes(UnrolledContext context) {
        return context.proxied ? 1 : context.rules.flushRings() ? context.queues.size() : 0;
    }

    /** The flag that the agent's next move raises, if any. */
    @Nullable
    public Flag raisedBy(Agent agent) {
        if (agent instanceof UnrolledLane lane) {
            return next(lane) instanceof LaneStep.Notify notify && notify.arrivals.isEmpty()
                    ? notify.flags[stage(lane)]
                    : null;
        }
        if (agent instanceof PostedWqe post) {
            return nics.reached(post, Phase.LANDED) ? post.counter : post.heldSignal == null ? post.signal : null;
        }
        return ((Arrival) agent).flag;
    }

    public void move(Agent agent) {
        if (agent instanceof UnrolledLane lane) {
            step(lane);
        } else if (agent instanceof PostedWqe post) {
            Flag flag = raisedBy(post);
            boolean lands = !nics.reached(post, Phase.LANDED);
            nics.move(post);
            if (lands && flag != null) {
                raise(flag, post);
            } else if (flag != null) {
                cells.add(flags + flag.id, 1);
            } else if (lands && post.get) {
                pcie.push(post);
            }
        } else if (agent instanceof Arrival arrival) {
            arrivals.land(arrival);
            raise(arrival.flag, arrival.step);
        }
    }

    private void raise(Flag flag, LaneStep by) {
        if (by instanceof PostedWqe post) {
            cells.set(flags + flag.id, post.wqe.raised(value(flag)));
            pcie.push(post);
        } else if (by instanceof LaneStep.Notify notify) {
            cells.set(flags + flag.id, notify.stores ? notify.value : value(flag) + 1);
        }
    }

    private void step(UnrolledLane lane) {
        LaneStep step = lane.steps.get(position(lane));
        int stage = stage(lane);
        if (step instanceof LaneStep.Notify notify && notify.arrivals.isEmpty()) {
            raise(notify.flags[stage], notify);
            advance(step, stage + 1, notify.flags.length);
        } else if (step instanceof LaneStep.Wait wait) {
            advance(step, stage + 1, wait.flags.length);
        } else if (step instanceof PostedWqe post) {
            post(post, stage);
        } else if (step instanceof LaneStep.Flush flush) {
            flush(flush, stage);
        } else {
            if (step instanceof LaneStep.Touch touch && touch.lifetime != Op.NONE) {
                cells.set(lifetimes + touch.lifetime, touch.frees ? step.id : LIVE);
            } else if (step instanceof LaneStep.Fence fence && fence.flushesNic) {
                pcie.flush(lane.rank);
            }
            finish(step);
        }
    }

    private void advance(LaneStep step, int stage, int end) {
        if (stage < end) {
            cells.set(stages + step.lane.id, stage);
        } else {
            finish(step);
        }
    }

    private void finish(LaneStep step) {
        cells.set(stages + step.lane.id, 0);
        cells.set(positions + step.lane.id, step.at + 1L);
    }

    private void post(PostedWqe post, int stage) {
        if (post.queue.context.proxied) {
            PostedWqe piece = post;
            for (; !piece.last; piece = (PostedWqe) post.lane.steps.get(piece.at + 1)) {
                nics.reserve(piece);
            }
            nics.reserve(piece);
            nics.enqueued(post.queue);
            finish(piece);
        } else if (stage == DRAIN && post.drains != null) {
            cells.set(stages + post.lane.id, RESERVE);
        } else if (stage != WRITE) {
            nics.reserve(post);
            cells.set(stages + post.lane.id, WRITE);
        } else if (nics.write(post)) {
            finish(post);
        }
    }

    private void flush(LaneStep.Flush flush, int stage) {
        List<UnrolledQueue> queues = flush.context.queues;
        int preludes = preludes(flush.context);
        if (stage < preludes && flush.context.proxied) {
            for (int i = 0; i < queues.size(); i++) {
                cells.set(marks[flush.lane.id] + i, nics.get(queues.get(i), QueueCounter.RESERVED));
            }
        } else if (stage < preludes) {
            nics.ring(queues.get(stage), nics.get(queues.get(stage), QueueCounter.TURN));
        }
        advance(flush, stage + 1, preludes + queues.size());
    }

    /** The lanes, and then the raises and WQEs, that can move now. */
    public List<Agent> movers() {
        List<Agent> movers = new ArrayList<>(code.lanes);
        code.lanes.forEach(lane -> movers.addAll(arrivals.inFlight(lane)));
        for (UnrolledQueue queue : code.queues) {
            for (int slot = nics.get(queue, QueueCounter.RETIRED); slot < nics.get(queue, QueueCounter.RUNG); slot++) {
                movers.add(nics.at(queue, slot));
            }
        }
        movers.removeIf(agent -> !canMove(agent));
        return movers;
    }

    /** For a state in which nobody can move. A lane at the cut of its script could go on, and release the others. */
    public boolean hangs() {
        return code.lanes.stream().anyMatch(lane -> next(lane) != null)
                && code.lanes.stream().noneMatch(lane -> lane.isCut() && next(lane) == null);
    }

    public boolean isUnderWay(MemoryAccess access) {
        return isActive(access) || lingers(access);
    }

    private boolean isActive(MemoryAccess access) {
        LaneStep step = access.step();
        if (step instanceof PostedWqe post) {
            return !nics.reached(post, access.lastsUntil())
                    && (access.isPutSource() ? position(post.lane) >= post.at - post.piece : nics.canMove(post));
        }
        Arrival tag = access.tag();
        if (position(step.lane) < access.opener().at
                || isDone(access.closer())
                || (tag != null && arrivals.hasLanded(tag))) {
            return false;
        }
        for (LaneStep.Wait guard = access.guard(); guard != null && !isDone(guard); guard = guard.guard) {
            for (int leg = 0; leg < guard.flags.length; leg++) {
                if (!passes(guard, leg)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether it is a put's write that has reached the peer's NIC, but maybe not its GPU. */
    public boolean lingers(MemoryAccess access) {
        return access.writes() && access.step() instanceof PostedWqe post && pcie.lingers(post);
    }

    /** For two accesses that conflict. One queue pair keeps its WQEs apart, but in an order that their posts can race for. */
    public boolean collide(MemoryAccess one, MemoryAccess other) {
        if (one.step() instanceof PostedWqe first
                && other.step() instanceof PostedWqe second
                && first.landsInOrderWith(second)) {
            boolean queued = !one.isPutSource() && !other.isPutSource();
            return (queued ? isActive(one) && isActive(other) : isUnderWay(one) && isUnderWay(other))
                    || (first.lane != second.lane && isBeingPosted(first) && isBeingPosted(second));
        }
        return isUnderWay(one) && isUnderWay(other);
    }

    private boolean isBeingPosted(PostedWqe post) {
        LaneStep next = next(post.lane);
        return next != null && next.sameOp(post) && nics.phase(post) == Phase.UNPOSTED;
    }

    public boolean isLive(UnrolledPlan.Region region) {
        return lifetime(region) == LIVE;
    }

    /** Whether the access is under way in a buffer that is freed, or not yet allocated. */
    public boolean dangles(MemoryAccess access) {
        return isUnderWay(access) && !access.allocates() && !isLive(access.region());
    }

    public Optional<LaneStep> freedBy(UnrolledPlan.Region region) {
        int id = lifetime(region);
        return id < 0 ? Optional.empty() : Optional.of(code.steps.get(id));
    }

    private int lifetime(UnrolledPlan.Region region) {
        Integer index = code.lifetimes.get(region);
        return index == null ? atStart(region) : cells.getInt(lifetimes + index);
    }
}
