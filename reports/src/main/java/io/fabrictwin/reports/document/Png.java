package io.fabrictwin.reports.document;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Encodes a picture as PNG. ImageIO copies each sample several times, which would be half of a report's cost. */
final class Png {
    private static final long SIGNATURE = 0x89504E470D0A1A0AL;
    private static final byte[] RGB_IN_EIGHT_BITS = {8, 2, 0, 0, 0};

    private Png() {}

    /** The image must be of {@link BufferedImage#TYPE_3BYTE_BGR}. */
    static void write(BufferedImage image, DataOutputStream out) throws IOException {
        byte[] bgr = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        // Each row starts with its filter's number, and 0 is none.
        byte[] row = new byte[1 + 3 * image.getWidth()];
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream rows = new DeflaterOutputStream(packed, deflater, 1 << 16)) {
            for (int from = 0; from < bgr.length; from += row.length - 1) {
                toRgb(bgr, from, row);
                rows.write(row);
            }
        } finally {
            deflater.end();
        }
        out.writeLong(SIGNATURE);
        chunk(
                out,
                "IHDR",
                ByteBuffer.allocate(13)
                        .putInt(image.getWidth())
                        .putInt(image.getHeight())
                        .put(RGB_IN_EIGHT_BITS)
                        .array());
        chunk(out, "IDAT", packed.toByteArray());
        chunk(out, "IEND", new byte[0]);
    }

    private static void toRgb(byte[] bgr, int from, byte[] row) {
        for (int i = 0; i + 3 < row.length; i += 3) {
            row[i + 1] = bgr[from + i + 2];
            row[i + 2] = bgr[from + i + 1];
            row[i + 3] = bgr[from + i];
        }
    }

    private static void chunk(DataOutputStream out, String type, byte[] data) throws IOException {
        byte[] name = type.getBytes(StandardCharsets.US_ASCII);
        CRC32 sum = new CRC32();
        sum.update(name);
        sum.update(data);
        out.writeInt(data.length);
        out.write(name);
        out.write(data);
        out.writeInt((int) sum.getValue());
    }
}
