package io.fabrictwin.sim.check;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.sim.check.Nics.Cursor;
import io.fabrictwin.sim.check.Nics.Phase;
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
final class Machine {
    /** The stages of a post that a lane makes itself. */
    static final int DRAIN = 0;

    private static final int RESERVE = 1;
    private static final int WRITE = 2;

    /** What a buffer's cell holds, when not the id of the step that freed it. */
    private static final int LIVE = -1;

    private static final int UNALLOCATED = -2;

    final Unrolled code;
    final Cells cells = new Cells();
    final Nics nics;
    final Arrivals arrivals;
    final PcieWrites pcie;

    private final int positions;
    private final int stages;
    private final int flags;
    private final int lifetimes;

    /** By track, the first of the cells in which a flush through the proxy notes how far each ring had got. */
    private final int[] marks;

    Machine(Unrolled code) {
        this.code = code;
        positions = cells.reserve(code.tracks.size());
        stages = cells.reserve(code.tracks.size());
        lifetimes = cells.reserve(code.lifetimes.size());
        code.lifetimes.forEach((region, index) -> cells.set(lifetimes + index, atStart(region)));
        flags = cells.reserve(code.flags.size());
        nics = new Nics(code, cells);
        arrivals = new Arrivals(this);
        pcie = new PcieWrites(code, cells, nics);
        int[] most = new int[code.tracks.size()];
        code.queues.stream()
                .map(queue -> queue.context)
                .distinct()
                .forEach(context -> context.flushers.forEach(
                        track -> most[track.id] = Math.max(most[track.id], context.queues.size())));
        marks = new int[most.length];
        int next = cells.reserve(Arrays.stream(most).sum());
        for (int track = 0; track < most.length; track++) {
            marks[track] = next;
            next += most[track];
        }
    }

    private int atStart(Unrolled.Region region) {
        return code.plan.buffers().get(region.buffer()).dynamic() ? UNALLOCATED : LIVE;
    }

    /** How many steps the lane has done. */
    int position(Track track) {
        return cells.getInt(positions + track.id);
    }

    /** How far it is into the next: the leg, the stage of a post, or the queue of a flush. */
    int stage(Track track) {
        return cells.getInt(stages + track.id);
    }

    /** Null once the lane has finished. */
    @Nullable
    Step next(Track track) {
        int position = position(track);
        return position < track.steps.size() ? track.steps.get(position) : null;
    }

    boolean isDone(Step step) {
        return position(step.track) > step.at;
    }

    long value(Flag flag) {
        return cells.get(flags + flag.id);
    }

    int mark(Track track, int queue) {
        return cells.getInt(marks[track.id] + queue);
    }

    boolean canMove(Agent agent) {
        if (!(agent instanceof Track track)) {
            return agent instanceof Post post ? nics.canMove(post) : arrivals.canLand((Arrival) agent);
        }
        Step step = next(track);
        int stage = stage(track);
        if (step instanceof Step.Wait wait) {
            return passes(wait, stage);
        }
        if (step instanceof Step.Fence fence) {
            return arrivals.drained(fence);
        }
        if (step instanceof Post post) {
            return canPost(post, stage);
        }
        return step instanceof Step.Flush flush ? canFlush(flush, stage) : step != null;
    }

    private boolean passes(Step.Wait wait, int leg) {
        return wait.passes(value(wait.flags[leg]))
                && (wait.ownStores.isEmpty() || wait.ownStores.stream().allMatch(arrivals::hasLanded));
    }

    private boolean canPost(Post post, int stage) {
        if (post.queue.context.proxied) {
            return nics.ringHasRoom(post.queue);
        }
        return stage == WRITE
                ? nics.canWrite(post)
                : stage == RESERVE || post.drains == null || nics.drained(post.drains);
    }

    private boolean canFlush(Step.Flush flush, int stage) {
        List<Queue> queues = flush.context.queues;
        int queue = stage - preludes(flush.context);
        if (queue < 0 || queues.isEmpty()) {
            return true;
        }
        return flush.context.proxied
                ? nics.get(queues.get(queue), Cursor.RETIRED) >= mark(flush.track, queue)
                : nics.drained(queues.get(queue));
    }

    /** A flush's stages before it waits for each queue: noting the rings, or ringing each queue. */
    private static int preludes(Queues context) {
        return context.proxied ? 1 : context.rules.flushRings() ? context.queues.size() : 0;
    }

    /** The flag that the agent's next move raises, if any. */
    @Nullable
    Flag raisedBy(Agent agent) {
        if (agent instanceof Track track) {
            return next(track) instanceof Step.Notify notify && notify.arrivals.isEmpty()
                    ? notify.flags[stage(track)]
                    : null;
        }
        if (agent instanceof Post post) {
            return nics.reached(post, Phase.LANDED) ? post.counter : post.heldSignal == null ? post.signal : null;
        }
        return ((Arrival) agent).flag;
    }

    void move(Agent agent) {
        if (agent instanceof Track track) {
            step(track);
        } else if (agent instanceof Post post) {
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

    private void raise(Flag flag, Step by) {
        if (by instanceof Post post) {
            cells.set(flags + flag.id, post.wqe.raised(value(flag)));
            pcie.push(post);
        } else if (by instanceof Step.Notify notify) {
            cells.set(flags + flag.id, notify.stores ? notify.value : value(flag) + 1);
        }
    }

    private void step(Track track) {
        Step step = track.steps.get(position(track));
        int stage = stage(track);
        if (step instanceof Step.Notify notify && notify.arrivals.isEmpty()) {
            raise(notify.flags[stage], notify);
            advance(step, stage + 1, notify.flags.length);
        } else if (step instanceof Step.Wait wait) {
            advance(step, stage + 1, wait.flags.length);
        } else if (step instanceof Post post) {
            post(post, stage);
        } else if (step instanceof Step.Flush flush) {
            flush(flush, stage);
        } else {
            if (step instanceof Step.Touch touch && touch.lifetime != Op.NONE) {
                cells.set(lifetimes + touch.lifetime, touch.frees ? step.id : LIVE);
            } else if (step instanceof Step.Fence fence && fence.flushesNic) {
                pcie.flush(track.rank);
            }
            finish(step);
        }
    }

    private void advance(Step step, int stage, int end) {
        if (stage < end) {
            cells.set(stages + step.track.id, stage);
        } else {
            finish(step);
        }
    }

    private void finish(Step step) {
        cells.set(stages + step.track.id, 0);
        cells.set(positions + step.track.id, step.at + 1L);
    }

    private void post(Post post, int stage) {
        if (post.queue.context.proxied) {
            Post piece = post;
            for (; !piece.last; piece = (Post) post.track.steps.get(piece.at + 1)) {
                nics.reserve(piece);
            }
            nics.reserve(piece);
            nics.enqueued(post.queue);
            finish(piece);
        } else if (stage == DRAIN && post.drains != null) {
            cells.set(stages + post.track.id, RESERVE);
        } else if (stage != WRITE) {
            nics.reserve(post);
            cells.set(stages + post.track.id, WRITE);
        } else if (nics.write(post)) {
            finish(post);
        }
    }

    private void flush(Step.Flush flush, int stage) {
        List<Queue> queues = flush.context.queues;
        int preludes = preludes(flush.context);
        if (stage < preludes && flush.context.proxied) {
            for (int i = 0; i < queues.size(); i++) {
                cells.set(marks[flush.track.id] + i, nics.get(queues.get(i), Cursor.RESERVED));
            }
        } else if (stage < preludes) {
            nics.ring(queues.get(stage), nics.get(queues.get(stage), Cursor.TURN));
        }
        advance(flush, stage + 1, preludes + queues.size());
    }

    /** The lanes, and then the raises and WQEs, that can move now. */
    List<Agent> movers() {
        List<Agent> movers = new ArrayList<>(code.tracks);
        code.tracks.forEach(track -> movers.addAll(arrivals.inFlight(track)));
        for (Queue queue : code.queues) {
            for (int slot = nics.get(queue, Cursor.RETIRED); slot < nics.get(queue, Cursor.RUNG); slot++) {
                movers.add(nics.at(queue, slot));
            }
        }
        movers.removeIf(agent -> !canMove(agent));
        return movers;
    }

    /** For a state in which nobody can move. A lane at the cut of its script could go on, and release the others. */
    boolean hangs() {
        return code.tracks.stream().anyMatch(track -> next(track) != null)
                && code.tracks.stream().noneMatch(track -> track.isCut() && next(track) == null);
    }

    boolean isUnderWay(Access access) {
        return isActive(access) || lingers(access);
    }

    private boolean isActive(Access access) {
        Step step = access.step();
        if (step instanceof Post post) {
            return !nics.reached(post, access.lastsUntil())
                    && (access.opensAtPost() ? position(post.track) >= post.at - post.piece : nics.canMove(post));
        }
        Arrival tag = access.tag();
        if (position(step.track) < access.opener().at
                || isDone(access.closer())
                || (tag != null && arrivals.hasLanded(tag))) {
            return false;
        }
        for (Step.Wait guard = access.guard(); guard != null && !isDone(guard); guard = guard.guard) {
            for (int leg = 0; leg < guard.flags.length; leg++) {
                if (!passes(guard, leg)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether it is a put's write that has reached the peer's NIC, but maybe not its GPU. */
    boolean lingers(Access access) {
        return access.writes() && access.step() instanceof Post post && pcie.lingers(post);
    }

    /** For two accesses that conflict. One queue pair keeps its WQEs apart, but in an order that their posts can race for. */
    boolean collide(Access one, Access other) {
        if (one.step() instanceof Post first && other.step() instanceof Post second && first.landsInOrderWith(second)) {
            boolean queued = !one.opensAtPost() && !other.opensAtPost();
            return (queued ? isActive(one) && isActive(other) : isUnderWay(one) && isUnderWay(other))
                    || (first.track != second.track && isBeingPosted(first) && isBeingPosted(second));
        }
        return isUnderWay(one) && isUnderWay(other);
    }

    private boolean isBeingPosted(Post post) {
        Step next = next(post.track);
        return next != null && next.sameOp(post) && nics.phase(post) == Phase.UNPOSTED;
    }

    boolean isLive(Unrolled.Region region) {
        return lifetime(region) == LIVE;
    }

    /** Whether the access is under way in a buffer that is freed, or not yet allocated. */
    boolean dangles(Access access) {
        return isUnderWay(access) && !access.allocates() && !isLive(access.region());
    }

    Optional<Step> freedBy(Unrolled.Region region) {
        int id = lifetime(region);
        return id < 0 ? Optional.empty() : Optional.of(code.steps.get(id));
    }

    private int lifetime(Unrolled.Region region) {
        Integer index = code.lifetimes.get(region);
        return index == null ? atStart(region) : cells.getInt(lifetimes + index);
    }
}
