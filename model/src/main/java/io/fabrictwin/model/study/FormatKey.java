package io.fabrictwin.model.study;

import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The format version at the top of a study or profile. */
final class FormatKey {
    static final String NAME = "format_version";

    private static final Key<Integer> KEY = Key.of(NAME, Types.integer(1, Integer.MAX_VALUE), "");
    private static final Set<String> SPELLINGS = Set.of(NAME, "version", "format");

    private FormatKey() {}

    /** Checks the version before anything else, since a newer file may hold keys that we do not know, and drops it. */
    static List<Node.Entry> checked(List<Node.Entry> entries) {
        entries.stream()
                .filter(FormatKey::isVersion)
                .forEach(entry -> Version.requireReadable(entry.origin().toString(), KEY.parse(entry.value())));
        return entries.stream().filter(entry -> !isVersion(entry)).toList();
    }

    private static boolean isVersion(Node.Entry entry) {
        return SPELLINGS.contains(entry.key().toLowerCase(Locale.ROOT));
    }
}
