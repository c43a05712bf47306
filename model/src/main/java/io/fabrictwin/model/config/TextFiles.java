package io.fabrictwin.model.config;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.units.Size;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The one place where a user's file becomes text: UTF-8, or UTF-16 behind a byte-order mark. */
public final class TextFiles {
    private TextFiles() {}

    public static String read(Path file, int maxBytes) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + ": this is a folder; name a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = Files.size(file) > maxBytes ? null : in.readNBytes(maxBytes + 1);
            if (bytes == null || bytes.length > maxBytes) {
                throw new BadInputException(
                        file + ": the file is past the limit of " + Size.format(maxBytes) + "; split or shorten it");
            }
            StringWriter text = new StringWriter(bytes.length);
            try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
                reader.transferTo(text);
            }
            return text.toString();
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file; check the path", e);
        } catch (AccessDeniedException e) {
            throw new BadInputException(file + ": permission denied; make the file readable", e);
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + ": this is not UTF-8 text; save it with the UTF-8 encoding", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read (" + e.getMessage() + "); check the path", e);
        }
    }
}
