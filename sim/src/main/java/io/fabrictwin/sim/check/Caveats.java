package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The bounds and assumptions of a verdict, a sentence each. Only those that bear on the plan are given. */
final class Caveats {
    private Caveats() {}

    static List<String> of(Unrolled code, Inquiry inquiry) {
        Set<String> notes = new LinkedHashSet<>();
        if (inquiry.bound != null) {
            notes.add((inquiry.hang == null ? "Not proved: " : "A race is not ruled out: ") + inquiry.bound + ".");
        }
        Plan plan = code.plan;
        notes.add("Bounds: the verdict is for this plan alone, with " + count(plan.ranks(), "rank") + " and "
                + count(Math.max(1, code.rounds), "round")
                + (plan.repeats() > 1
                        ? "; each of its " + plan.repeats() + " repeats starts afresh, behind a barrier."
                        : "."));
        notes.add("Assumed: any lane or NIC may be delayed for any time, but none fails; counters never wrap;"
                + " values are not followed, nor is memory use after the start.");
        if (code.steps.stream().anyMatch(step -> step instanceof Step.Notify || step instanceof Step.Fence)) {
            notes.add("Assumed: a notify, put or kernel boundary follows its lane's earlier accesses, and a notify"
                    + " arrives before its lane's next op"
                    + (code.hasRelaxedNotify
                            ? "; a relaxed notify may overtake the lane's writes since the last of those, to its own memory too."
                            : "."));
        }
        code.queues.stream()
                .map(queue -> queue.context)
                .distinct()
                .map(Caveats::posting)
                .forEach(notes::add);
        code.queues.stream().map(queue -> queue.context).distinct().forEach(context -> notes.addAll(ordering(context)));
        if (inquiry.status() == Status.OK) {
            Counterexample.unrung(inquiry.ending).stream()
                    .findFirst()
                    .ifPresent(queue -> notes.add("Rank " + queue.rank() + " can end with " + count(queue.wqes(), "WQE")
                            + " never rung on "
                            + plan.contexts().get(queue.context()).name()
                            + ". Nothing waits for those puts, so that is no hang, but they are never sent."));
        }
        return List.copyOf(notes);
    }

    private static String posting(Queues context) {
        PostingRules rules = context.rules;
        String delivery = !rules.inOrder()
                ? "WQEs land in any order"
                : rules.payloadsOvertake()
                        ? "payloads land and complete in any order, but a signal follows the earlier puts on its context to its peer"
                        : "the WQEs of one send queue to one peer land and complete in order";
        return "Assumed: " + delivery + "; a send queue holds " + count(rules.depth(), "WQE")
                + (rules.maxBatch() > 0 ? ", at most " + rules.maxBatch() + " between doorbells" : "")
                + "; a source is in use until "
                + (rules.holdsSources()
                        ? "its put has completed, even against a later get on the same queue pair, as ibv_post_send(3) says."
                        : "its bytes have landed.");
    }

    private static List<String> ordering(Queues context) {
        PostingRules rules = context.rules;
        List<String> notes = new ArrayList<>();
        notes.add("Assumed: a put's own signal and its completion each prove that its bytes have landed;"
                + " contexts keep no order with each other.");
        if (rules.sharedEndpoints()) {
            notes.add(
                    "Assumed: a context has a send queue for data and one for each counter, which share no doorbell and no order.");
        }
        if (rules.inOrder()
                && context.queues.stream()
                        .flatMap(queue -> queue.posts.stream())
                        .anyMatch(post -> post.get)) {
            notes.add(
                    rules.payloadsOvertake()
                            ? "Assumed: a get keeps no order with any other WQE."
                            : "Assumed: a get follows the earlier puts of its send queue, but a put may overtake an earlier get.");
        }
        if (!context.flushers.isEmpty()) {
            notes.add(
                    context.flushCoversAll()
                            ? "Assumed: a flush waits for every earlier WQE of its context to complete."
                            : "Assumed: a flush waits only for the WQEs that have been rung, and rings for none.");
        }
        return notes;
    }

    private static String count(long count, String noun) {
        return Numbers.grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
