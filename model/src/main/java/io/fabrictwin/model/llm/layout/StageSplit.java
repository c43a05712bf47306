package io.fabrictwin.model.llm.layout;

import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.llm.tensors.TensorStack;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model's layers, dealt out to pipeline stages in chunks. Chunk c is on stage {@code c % stages}, so with more chunks
 * than stages the pipeline is interleaved.
 *
 * @param chunks the layers of each, in the model's order
 */
public record StageSplit(int stages, List<IndexRange> chunks) {
    public static StageSplit of(int stages, List<Integer> layersOfChunks) {
        List<IndexRange> chunks = new ArrayList<>();
        long next = 0;
        for (int layers : layersOfChunks) {
            chunks.add(IndexRange.upTo(layers).shift(next));
            next += layers;
        }
        return new StageSplit(stages, List.copyOf(chunks));
    }

    /** Leftover layers go one each to the chunks from the second-last backwards, as in vLLM. */
    public static StageSplit even(int stages, int chunksPerStage, int layers) {
        int count = stages * chunksPerStage;
        return of(
                stages,
                IntStream.range(0, count)
                        .mapToObj(chunk ->
                                layers / count + (chunk < count - 1 && chunk >= count - 1 - layers % count ? 1 : 0))
                        .toList());
    }

    public int chunksPerStage() {
        return chunks.size() / stages;
    }

    /** The layers of a stage's chunk in this pass of the pipeline. */
    public IndexRange layers(int stage, int pass) {
        return chunks.get(pass * stages + stage);
    }

    /** The layers at which each pass after the first begins. Between two, a stage's layers are consecutive. */
    public List<Integer> passStarts() {
        return IntStream.range(1, chunksPerStage())
                .mapToObj(pass -> (int) layers(0, pass).from())
                .toList();
    }

    /** The places of a stack's layers that a stage holds. The stack must lie within one pass. */
    public IndexRange held(TensorStack stack, int stage) {
        boolean secondCopy = stack.weight().stage() == StageRule.FIRST_AND_LAST && stage == stages - 1;
        return sent(stack, secondCopy ? 0 : stage);
    }

    /** Those that it sends. Of two stages that hold a tensor, the first does. */
    public IndexRange sent(TensorStack stack, int stage) {
        StageRule rule = stack.weight().stage();
        if (rule != StageRule.BY_LAYER) {
            return stage == (rule == StageRule.LAST ? stages - 1 : 0)
                    ? stack.whole().layers()
                    : IndexRange.EMPTY;
        }
        int pass = 0;
        while (layers(stages - 1, pass).to() <= stack.layers().get(0)) {
            pass++;
        }
        return stack.placesOf(layers(stage, pass));
    }
}
