package io.fabrictwin.sim.check;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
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
            notes.add("Assumed: a notify arrives after its lane's earlier accesses and before its next op"
                    + (code.hasRelaxedNotify ? ", but a relaxed one may overtake its writes to peers." : "."));
        }
        code.queues.stream()
                .map(queue -> queue.context)
                .distinct()
                .map(Caveats::posting)
                .forEach(notes::add);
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
                        ? "payloads land in any order, but signals on one context to one peer keep theirs"
                        : "puts on one context to one peer land in order";
        return "Assumed: " + delivery + "; a send queue holds " + count(rules.depth(), "WQE")
                + (rules.maxBatch() > 0 ? ", at most " + rules.maxBatch() + " between doorbells" : "")
                + "; a source is in use until "
                + (rules.holdsSources() ? "its put has completed." : "its bytes have landed.");
    }

    private static String count(long count, String noun) {
        return Numbers.grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
