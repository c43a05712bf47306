package io.fabrictwin.model.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever is typed, reading and compiling a study either works or ends in a message for the user. */
class StudyFuzzTest {
    private static final List<String> TOKENS = List.of(
            "",
            " ",
            "0",
            "1",
            "2",
            "3",
            "7",
            "-1",
            "1e9",
            "1e99",
            "0.5",
            "2147483648",
            "99999999999999999999",
            "1PiB",
            "1B",
            "3us",
            "1GB/s",
            "[",
            "]",
            "{",
            "}",
            "[]",
            "{}",
            "[1,2]",
            "{a: 1}",
            ":",
            ",",
            ".",
            "'",
            "\"",
            "\n",
            "\t",
            "*a",
            "&a ",
            "~",
            "%",
            "µ",
            "\0",
            "all",
            "others",
            "true",
            "<<: ",
            "- ",
            "!!x ");

    private static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("twin.root"), "examples"))) {
            // Large models take long to compile and read no key that the small ones do not.
            return files.filter(file -> file.toString().endsWith(".yaml")
                            && !file.toString().matches(".*/weight-sync(?!.*small)[^/]*"))
                    .sorted()
                    .toList();
        }
    }

    private static void survives(String what, Supplier<Study> study) {
        try {
            Study read = study.get();
            read.name();
            Point point = read.points().get(0);
            point.coordinates();
            Op op = new Op();
            for (Lane lane : point.plan().lanes(point.plan().ranks() - 1)) {
                if (lane.script().size() > 0) {
                    lane.script().op(lane.script().size() - 1, op);
                }
            }
        } catch (BadInputException refused) {
            assertThat(refused.getMessage()).as(what).isNotBlank();
        } catch (RuntimeException crash) {
            throw new AssertionError(what, crash);
        }
    }

    @Test
    void editedFiles() throws IOException {
        Random random = new Random(11);
        for (Path file : examples()) {
            String text = Files.readString(file).replaceAll("(?m)#.*$", "");
            for (int i = 0; i < 60; i++) {
                int at = random.nextInt(text.length());
                String edited = text.substring(0, at)
                        + TOKENS.get(random.nextInt(TOKENS.size()))
                        + text.substring(Math.min(text.length(), at + random.nextInt(4)));
                survives(edited, () -> Study.parse(edited, file));
            }
        }
    }

    @Test
    void overrides() throws IOException {
        Random random = new Random(12);
        for (Path file : examples()) {
            Study study = Study.load(file);
            List<Key<?>> keys = study.points().get(0).keysUsed();
            for (int i = 0; i < 100; i++) {
                Key<?> key = keys.get(random.nextInt(keys.size()));
                List<String> values = key.type().choices().isEmpty() || i % 4 == 0
                        ? TOKENS
                        : key.type().choices();
                String assignment = key.name() + "=" + values.get(random.nextInt(values.size()))
                        + (i % 5 == 0 ? TOKENS.get(random.nextInt(TOKENS.size())) : "");
                survives(file + " --set " + assignment, () -> study.with(assignment));
            }
        }
    }

    @Test
    void quantities() {
        Random random = new Random(13);
        String alphabet = "0123456789._eE+-, kKMGiBbps/unµ%";
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(1 + random.nextInt(7), 0, alphabet.length())
                    .forEach(index -> text.append(alphabet.charAt(index)));
            for (ValueType<? extends Number> type :
                    List.of(Types.SIZE, Types.RATE, Types.TIME, Types.number(0, 1), Types.integer(0, 9))) {
                try {
                    assertThat(Key.of("k", type, "")
                                    .parse(new Node.Scalar(text.toString(), Origin.of("fuzz")))
                                    .doubleValue())
                            .isNotNegative();
                } catch (BadInputException refused) {
                    assertThat(refused.getMessage())
                            .startsWith("fuzz: k")
                            .doesNotContain("BigDecimal", "notation", "Character");
                }
            }
        }
    }
}
