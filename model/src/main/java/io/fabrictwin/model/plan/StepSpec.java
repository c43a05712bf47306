package io.fabrictwin.model.plan;

import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Says that a job is one step of a training or inference run, made only of its {@link StreamProgram}. The simulator then
 * accounts for its compute and its calls, and may time each kind of call once. Stream 0 is the one that computes, and a
 * stream's own ops may only spend time, or end with a round. Streams that mark several rounds hold so many steps: the
 * first then only warms up, and every figure is the mean of the others.
 *
 * @param representative for each rank, the lowest one that issues the same things, to groups of the same make-up
 * @param tokens that the step processes; 0 if that is not known
 * @param computeUnits of a GPU, of which each channel of a running call takes one; 0 if calls do not slow compute
 * @param timedAs for a call that a kernel outside the library takes over, a plan of that kernel in one group
 */
public record StepSpec(IntUnaryOperator representative, long tokens, int computeUnits, Map<LibraryCall, Plan> timedAs) {
    public StepSpec(IntUnaryOperator representative, long tokens, int computeUnits) {
        this(representative, tokens, computeUnits, Map.of());
    }
}
