package io.fabrictwin.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Properties;

/** The product's version, and the version of its file formats. */
public final class Version {
    /** Of studies, profiles and results. A file that names no version has version 1. */
    public static final int FORMAT = 1;

    private Version() {}

    public static String product() {
        Properties properties = new Properties();
        try (InputStream in = Version.class.getResourceAsStream("version.properties")) {
            properties.load(Objects.requireNonNull(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return properties.getProperty("version", "unknown");
    }

    /** Refuses a file that a later release wrote. */
    public static void requireReadable(String where, long format) {
        if (format > FORMAT) {
            throw new BadInputException(where + ": this file has format version " + format + ", but fabric-twin "
                    + product() + " reads up to version " + FORMAT + "; upgrade fabric-twin to open it");
        }
    }
}
