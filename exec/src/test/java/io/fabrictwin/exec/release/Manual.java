package io.fabrictwin.exec.release;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under docs. */
final class Manual {
    private Manual() {}

    static List<String> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Cli.ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md"),
                            docs.map(page -> "docs/" + page.getFileName())
                                    .filter(page -> page.endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    static String text(String page) throws IOException {
        return Files.readString(Cli.ROOT.resolve(page));
    }

    /** The page's fenced blocks of one language. */
    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(text(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    static String firstCommand() throws IOException {
        return blocks("README.md", "sh").get(0).lines().findFirst().orElseThrow();
    }
}
