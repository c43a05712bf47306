package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    static List<String> pages() throws IOException {
        return Manual.pages();
    }

    @ParameterizedTest
    @CsvSource({"keys, keys.md", "study, study.schema.json", "profile, profile.schema.json"})
    void theGeneratedFilesAreCurrent(String subject, String file) throws IOException {
        assertThat(Manual.text("docs/" + file).equals(Cli.run("schema", subject).out()))
                .as("renew it with: ./twin schema %s > docs/%s", subject, file)
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(String page) throws IOException {
        Path file = Cli.ROOT.resolve(page);
        for (MatchResult link : LINK.matcher(Manual.text(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.toLowerCase(Locale.ROOT)
                                        .replaceAll("[^\\w -]", "")
                                        .strip()
                                        .replace(' ', '-')))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(Manual.text("README.md")).contains(pages().subList(1, pages().size()));
    }
}
