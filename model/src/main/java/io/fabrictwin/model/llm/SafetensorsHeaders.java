package io.fabrictwin.model.llm;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.llm.tensors.Model;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the tensors of safetensors files. Only headers are read, so files may be cut off after them. */
final class SafetensorsHeaders {
    private static final String SUFFIX = ".safetensors";
    private static final String INDEX = ".safetensors.index.json";

    /** The format's own limit. */
    private static final int MAX_HEADER = 100_000_000;

    private static final Pattern DTYPE = Pattern.compile("(?:F|BF|I|U)(8|16|32|64)(?:_\\w+)?|BOOL");

    /** One tensor of a header. {@code dtype} is the format's name, such as {@code F8_E4M3}. */
    record StoredTensor(String file, String dtype, int elementBytes, List<Long> shape) {
        boolean isFloating() {
            return dtype.startsWith("F") || dtype.startsWith("BF");
        }
    }

    private SafetensorsHeaders() {}

    /** The tensors by name, in the files' order. {@code path} is one file, an index of several, or their folder. */
    static Map<String, StoredTensor> read(Path path) {
        Map<String, StoredTensor> tensors = new LinkedHashMap<>();
        files(path).forEach(file -> add(HeapGuard.reading(file, () -> header(file)), tensors));
        if (tensors.isEmpty()) {
            throw Origin.of(path.toString())
                    .error("found no tensors in safetensors files here, which workload.sharding"
                            + " needs; point workload.model at them, or remove the rules to use a config.json");
        }
        return tensors;
    }

    static boolean areIn(Path folder) {
        return Files.isDirectory(folder) && !list(folder).isEmpty();
    }

    static boolean isNamedBy(Path path) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return name.endsWith(SUFFIX) || name.endsWith(INDEX);
    }

    private static List<Path> files(Path path) {
        if (Files.isDirectory(path)) {
            // The index leaves out second copies of the weights, such as Mistral's consolidated file.
            Path index = path.resolve("model" + INDEX);
            return Files.exists(index) ? files(index) : list(path);
        }
        if (!path.toString().toLowerCase(Locale.ROOT).endsWith(INDEX)) {
            return List.of(path);
        }
        JsonFields index = JsonFields.read(path);
        if (!index.has("weight_map")) {
            throw Origin.of(index.source()).error("weight_map is missing; use the model's own index, unedited");
        }
        JsonFields map = index.child("weight_map");
        try {
            return map.names().stream()
                    .flatMap(name -> map.text(name).stream())
                    .distinct()
                    .sorted()
                    .map(path::resolveSibling)
                    .toList();
        } catch (InvalidPathException e) {
            throw new BadInputException(
                    path + ": weight_map names no file (" + e.getReason() + "); use the model's own index", e);
        }
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(
                            file -> file.toString().toLowerCase(Locale.ROOT).endsWith(SUFFIX))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new BadInputException(folder + ": cannot be listed; check the path and its permissions", e);
        }
    }

    private static JsonFields header(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            long length = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getLong();
            if (length < 2 || length > Files.size(file) - Long.BYTES) {
                throw Origin.of(file.toString())
                        .error("this does not start with a whole safetensors header;"
                                + " if it is a Git LFS pointer or a short download, fetch the file itself");
            }
            if (length > MAX_HEADER) {
                throw Origin.of(file.toString())
                        .error("the header is past the format's limit of 100 MB; save the model in more files");
            }
            return JsonFields.parse(new String(in.readNBytes((int) length), StandardCharsets.UTF_8), file.toString());
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file; check the path", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read (" + e.getMessage() + "); check the path", e);
        }
    }

    private static void add(JsonFields header, Map<String, StoredTensor> tensors) {
        for (String name : header.names()) {
            if (name.equals("__metadata__")) {
                continue;
            }
            StoredTensor earlier = tensors.get(name);
            if (earlier != null) {
                throw Origin.of(header.source())
                        .error(name + " is also in " + earlier.file() + "; keep one copy of the model in the folder");
            }
            JsonFields entry = new JsonFields(
                    header.source() + ": " + name, header.child(name).object());
            if (!entry.has("shape")) {
                throw Origin.of(entry.source()).error("shape is missing; use the model's own file");
            }
            List<Long> shape = entry.counts("shape").stream().map(Long::valueOf).toList();
            if (!shape.contains(0L)) {
                Matcher type = DTYPE.matcher(entry.text("dtype").orElse(""));
                if (!type.matches()) {
                    throw entry.error(
                            "dtype",
                            "only types of 1, 2, 4 or 8 bytes can be sliced; use another checkpoint of the model");
                }
                int bytes = type.group(1) == null ? 1 : Integer.parseInt(type.group(1)) / Byte.SIZE;
                tensors.put(name, new StoredTensor(header.source(), type.group(), bytes, shape));
                Model.requireFewEnough(header.source(), tensors.size());
            }
        }
    }
}
