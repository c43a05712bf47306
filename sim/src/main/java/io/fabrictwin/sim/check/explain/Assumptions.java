package io.fabrictwin.sim.check.explain;

import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.UnrolledContext;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bounds of a verdict and the ordering rules that it leans on, a sentence each. Only those that bear on it are given. */
public final class Assumptions {
    private final Plan plan;
    private final Set<String> rules = new LinkedHashSet<>();
    private Explanations.@Nullable Unrung unrung;

    public Assumptions(Plan plan) {
        this.plan = plan;
    }

    /** @param leftOver the WQEs that a safe part can end without ringing for */
    public void add(UnrolledPlan code, List<Explanations.Unrung> leftOver) {
        memory(code);
        code.queues.stream().map(queue -> queue.context).distinct().forEach(context -> nic(code, context));
        if (unrung == null && !leftOver.isEmpty()) {
            unrung = leftOver.get(0);
        }
    }

    public List<String> sentences(int rounds) {
        List<String> notes = new ArrayList<>();
        notes.add("Bounds: the verdict is for this plan alone, with " + count(plan.ranks(), "rank") + " and "
                + count(rounds, "round")
                + (plan.repeats() > 1
                        ? "; each of its " + plan.repeats() + " repeats starts afresh, behind a barrier."
                        : "."));
        notes.add("Assumed: any lane or NIC may be delayed for any time, but none fails; flags never wrap unless they"
                + " are declared narrow; values are not followed, nor is memory use after the start.");
        rules.forEach(rule -> notes.add("Assumed: " + rule + "."));
        if (unrung != null) {
            notes.add("Rank " + unrung.rank() + " can end with " + count(unrung.wqes(), "WQE") + " never rung on "
                    + plan.contexts().get(unrung.context()).name()
                    + ". Nothing waits for those puts, so that is no hang, but they are never sent.");
        }
        return notes;
    }

    private void memory(UnrolledPlan code) {
        if (code.steps.stream().anyMatch(step -> step instanceof LaneStep.Touch || step instanceof LaneStep.Notify)) {
            rules.add("a notify, set, put, get, fence or kernel boundary follows its lane's earlier accesses, and what"
                    + " comes after a wait follows that wait");
        }
        if (code.relaxesRaises) {
            rules.add("a relaxed notify, set or put may overtake the lane's writes since its last fence, to its own"
                    + " memory too, but not its reads");
        }
        if (code.hoistsReads) {
            rules.add(
                    "the reads after a relaxed wait, up to the next fence, may be served before it; its writes may not");
        }
        if (code.lanes.stream().anyMatch(lane -> !lane.stores.isEmpty())) {
            rules.add("a notify or set may arrive after its lane's later waits, but before its next fence; a lane's"
                    + " stores to one flag keep their order, and all ranks see a store at once");
        }
        if (code.usesTags) {
            rules.add("a tag arrives with its own bytes, and a written one speaks for no others; a write without a tag"
                    + " leaves tag 0");
        }
    }

    private void nic(UnrolledPlan code, UnrolledContext context) {
        PostingRules posting = context.rules;
        String delivery = !posting.inOrder()
                ? "WQEs land in any order"
                : posting.payloadsOvertake()
                        ? "payloads land and complete in any order, but a signal follows the earlier puts on its context to its peer"
                        : "the WQEs of one send queue to one peer land and complete in order";
        rules.add(delivery + "; contexts keep no order with each other; a send queue holds "
                + count(posting.depth(), "WQE")
                + (posting.maxBatch() > 0 ? ", at most " + posting.maxBatch() + " between doorbells" : ""));
        rules.add("a source is in use until its put has completed, even against a later get on the same queue pair,"
                + " as ibv_post_send(3) says");
        rules.add(
                code.lingers()
                        ? "visibility after-flush: the peer's GPU can read a put's bytes once a signal at or behind it has"
                                + " arrived, or after its own fence: {nic: true}; a completion does not prove that"
                        : "visibility on-completion: a put's signal and its completion each prove that the peer's GPU can read"
                                + " its bytes");
        if (posting.sharedEndpoints()) {
            rules.add(
                    "a context has a send queue for data and one for each counter, which share no doorbell and no order");
        }
        if (posting.inOrder()
                && context.queues.stream()
                        .flatMap(queue -> queue.posts.stream())
                        .anyMatch(post -> post.get)) {
            rules.add(
                    posting.payloadsOvertake()
                            ? "a get keeps no order with any other WQE"
                            : "a get follows the earlier puts of its send queue, but a put may overtake an earlier get");
        }
        if (!context.flushers.isEmpty()) {
            rules.add(
                    context.flushCoversAll()
                            ? "a flush waits for every earlier WQE of its context to complete"
                            : "a flush waits only for the WQEs that have been rung, and rings for none");
        }
    }

    private static String count(long count, String noun) {
        return Numbers.grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
