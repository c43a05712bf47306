package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version of NCCL or RCCL, as its log prints it. */
public record LibraryVersion(int major, int minor, int patch) {
    private static final Pattern FORM = Pattern.compile("v?(\\d{1,2})\\.(\\d{1,3})(?:\\.(\\d{1,3}))?(?:[-+].*)?");

    public static final ValueType<LibraryVersion> TYPE =
            Types.scalar(ValueType.Shape.TEXT, "a version such as 2.29.2", LibraryVersion::parse, String::valueOf);

    private static LibraryVersion parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a version; write it as in 2.29.2");
        }
        int patch = form.group(3) == null ? 0 : Integer.parseInt(form.group(3));
        return new LibraryVersion(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)), patch);
    }

    public boolean atLeast(int otherMajor, int otherMinor) {
        return major != otherMajor ? major > otherMajor : minor >= otherMinor;
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
