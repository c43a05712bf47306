package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A hang, race or shortage, in a user's words.
 *
 * @param summary one sentence: who waits for what, or which two accesses collide
 * @param steps the counterexample, in order
 */
@Api({"status", "summary"})
public record Finding(Status status, String summary, List<Step> steps) {
    /**
     * Equal for findings that go wrong in the same way, whatever the ranks, sizes and counts. The summary alone will not do,
     * since a wait is stuck in the same words whether a put was dropped or a flush rang nothing.
     */
    public Set<String> cause() {
        return Stream.concat(Stream.of(status + " " + summary), steps.stream().map(Step::action))
                .map(text -> text.replaceAll("[\\d,]*\\d", "#"))
                .collect(Collectors.toSet());
    }

    /**
     * One line of a sequence diagram.
     *
     * @param actor a lane or a NIC: "rank 0 block 3"
     * @param towards the actor that an arrow goes to; empty for none
     * @param culprit whether this is one of the colliding accesses or stuck waits
     */
    public record Step(String actor, String action, String towards, boolean culprit) {}
}
