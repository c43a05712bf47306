package io.fabrictwin.exec.output;

/** File names made from a user's text. */
public final class FileNames {
    private static final int LONGEST = 60;

    private FileNames() {}

    /** Letters, digits and a few marks: never a path, a hidden file or an option. */
    public static String safe(String text) {
        String name = text.replaceAll("[^\\p{L}\\p{N}._+-]+", "-")
                .replaceAll("\\.{2,}", ".")
                .replaceAll("^[.+-]+|[.-]+$", "");
        return name.isEmpty()
                ? "study"
                : name.substring(
                        0, name.offsetByCodePoints(0, Math.min(LONGEST, name.codePointCount(0, name.length()))));
    }
}
