package io.fabrictwin.model.workload.moe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeProtocol;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenRoutingTest {
    private static final Origin HERE = new Origin("test", 1);

    @TempDir
    Path folder;

    private static Settings settings(String key, Object value) {
        return new Settings(List.of(Setting.stated(key, new Node.Scalar(value.toString(), HERE))), Path.of(""), HERE);
    }

    private static MoeShape deepSeek(int ranks, int tokens) {
        return new MoeShape(ranks, 8, tokens, 7168, 256, 8, Dtype.FP8);
    }

    private static double copies(TokenCounts counts, MoeProtocol protocol, boolean ownNodeToo) {
        return IntStream.range(0, counts.shape().ranks())
                        .mapToLong(source -> counts.sent(protocol, source, ownNodeToo))
                        .average()
                        .orElseThrow()
                / counts.shape().tokens();
    }

    /** The expected values follow from the hypergeometric distribution. */
    @ParameterizedTest
    @CsvSource({
        "8, 0, 5.29, 1, 0, 0",
        "16, 0, 6.52, 1.99, 4, 1.00",
        "32, 0, 7.27, 3.61, 6, 2.71",
        "64, 0, 7.68, 5.29, 7, 4.63"
    })
    void uniformRoutingMakesTheExpectedCopies(
            int ranks, int limit, double toRanks, double toNodes, double perExpert, double perNode) {
        TokenCounts counts = TokenRouter.seeded(
                settings("workload.node_limit", limit), deepSeek(ranks, 32_768 / ranks), MoeKeys.TOKENS);
        assertThat(copies(counts, MoeProtocol.PER_RANK, true)).isCloseTo(toRanks, within(0.03));
        assertThat(copies(counts, MoeProtocol.PER_NODE, true)).isCloseTo(toNodes, within(0.03));
        assertThat(copies(counts, MoeProtocol.PER_EXPERT, false)).isCloseTo(perExpert, within(0.03));
        assertThat(copies(counts, MoeProtocol.PER_NODE, false)).isCloseTo(perNode, within(0.03));
    }

    @Test
    void aNodeLimitKeepsTheBestNodes() {
        TokenCounts counts = TokenRouter.seeded(settings("workload.node_limit", 4), deepSeek(64, 512), MoeKeys.TOKENS);
        assertThat(copies(counts, MoeProtocol.PER_NODE, true)).isCloseTo(3.98, within(0.02));
        assertThat(copies(counts, MoeProtocol.PER_NODE, false)).isCloseTo(3.48, within(0.02));
        assertThat(copies(counts, MoeProtocol.PER_EXPERT, true)).isEqualTo(8);
    }

    @Test
    void theHottestExpertTakesItsShareOfTheWeights() {
        MoeShape shape = new MoeShape(4, 4, 10_000, 16, 4, 1, Dtype.BF16);
        TokenCounts counts = TokenRouter.seeded(settings("workload.skew", 1), shape, MoeKeys.TOKENS);
        long most = IntStream.range(0, 4).mapToLong(counts::load).max().orElseThrow();
        assertThat(most / 40_000.0).isCloseTo(1 / (1 + 1 / 2.0 + 1 / 3.0 + 1 / 4.0), within(0.01));
    }

    @Test
    void tokensTakeTheBytesThatDeepEpSends() {
        MoeShape shape = deepSeek(16, 1);
        assertThat(shape.forOneExpert(Direction.DISPATCH)).isEqualTo(7408);
        assertThat(shape.withRouting(Direction.DISPATCH)).isEqualTo(7472);
        assertThat(shape.withRouting(Direction.COMBINE)).isEqualTo(14_384);
    }

    @Test
    void dealingKeepsEveryCountOfATable() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            int experts = 4 + random.nextInt(9);
            int topK = 1 + random.nextInt(4);
            int[][] table = new int[4][];
            Arrays.setAll(table, rank -> random.ints(experts, 0, 1 + random.nextInt(30))
                    .toArray());
            int tokens = RoutingTable.tokensNeeded(table, topK) + random.nextInt(3);
            TokenCounts counts = TokenRouter.dealt(
                    settings("seed", trial), new MoeShape(4, 2, tokens, 16, experts, topK, Dtype.BF16), table);
            for (int rank = 0; rank < 4; rank++) {
                int source = rank;
                assertThat(IntStream.range(0, experts)
                                .map(expert -> counts.toExpert(source, expert))
                                .toArray())
                        .isEqualTo(table[rank]);
            }
        }
    }

    private int[][] read(String text) throws IOException {
        return RoutingTable.read(Files.writeString(folder.resolve("counts.csv"), text), 2, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "5,0,7\n1,2,3\n",
                "# layer 3\n5.000000000000000000e+00,0.0e+00,7E0\n#rank 1\n1,2,3\n",
                "\uFEFFLayer 3\r\n\r\nrank;e0;e1;e2;\r\n0;5;0;7;\r\n1;1;2;3;\r\n",
                "e2,note,Rank,e0,e1\n3,checked,rank 1,1,2\n7,,0.0E+00,5,0\n",
                "```csv\nrank,expert_1,expert_2,expert_3\n0,5,0,7\n1,1,2,3\n```\n",
                ",0,1,2\n0,5.0,0.0,7.0\n1,1.0,2.0,3.0\n",
                "Expert\tRank\tTokens\n0\t0\t5\n2\t0\t7\n\n0\t1\t1\n1\t1\t2\n2\t1\t3\n"
            })
    void tablesAreReadAsPeopleSaveThem(String text) throws IOException {
        assertThat(read(text)).isDeepEqualTo(new int[][] {{5, 0, 7}, {1, 2, 3}});
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "5,0,7/1,2|counts.csv:2: this row has 2 cells for 3 experts",
                "5,0,7/1,-2,3|'-2' is not a count of tokens",
                "5;0;7/1;2.000;3|'2.000' is not a count of tokens",
                "5,0,7,1/9,2,3,4|this row should start with rank 0",
                "rank,expert,tokens/2,0,5|'2' is not a rank",
                "rank,expert,tokens/0,0,5/0,0,6|listed twice",
                "rank,expert,tokens/#REF!,0,5|'#REF!' is not a rank",
                "5,0,7/1,2.5e+00,3|'2.5e+00' is not a count of tokens",
                "5;1,200;7/1;2;3|counts.csv:1: '1,200' is not a count of tokens; write a whole number from 0 to 1048576, with no separator",
                "rank,e0,e1/0,5,0/1,1,2|the header has columns for 2 of 3 experts",
                "rank,e0,e1,e2/0,5,0,7/0,1,2,3|rank 0 is listed twice",
                "rank,expert/0,0/0,1|the column tokens is missing",
                "hello|no table of counts"
            })
    void aFaultyTableIsRefusedByLine(String rows, String message) {
        assertThatThrownBy(() -> read(rows.replace('/', '\n'))).hasMessageContaining(message);
    }

    @Test
    void aFaultyFirstRowIsNotTakenForATitle() throws IOException {
        Path file = Files.writeString(folder.resolve("counts.csv"), "5,0,n/a,7\n1,2,3,4\n");
        assertThatThrownBy(() -> RoutingTable.read(file, 2, 4)).hasMessageContaining("counts.csv:1: 'n/a'");
    }
}
