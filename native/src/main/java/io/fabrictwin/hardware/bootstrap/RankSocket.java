package io.fabrictwin.hardware.bootstrap;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The TCP connection between the lead and one rank. Any thread may send, and one receives.
 *
 * <p>Each end first proves that it holds the job's secret, by an HMAC of both ends' random numbers, so the secret never
 * travels and a recorded proof is of no use. The messages that follow are not encrypted.
 */
final class RankSocket implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    /** A process that is starting may have many classes to load from a slow file system. */
    private static final Duration TO_PROVE = Duration.ofSeconds(60);

    private static final long GREETING = 0x7477_696e_0000_0001L;
    private static final int NONCE_BYTES = 32;
    private static final String HMAC = "HmacSHA256";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;
    private volatile Duration silence = TO_PROVE;

    /** The other end speaks this protocol, but with another secret. */
    static final class WrongSecret extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private RankSocket(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) HEARTBEAT.toMillis());
        in = new DataInputStream(new BufferedInputStream(new SilenceCounter(), BUFFER_BYTES));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
    }

    static byte[] randomBytes() {
        byte[] bytes = new byte[NONCE_BYTES];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** The lead's end. It gives its own proof only to a holder of the secret. The caller closes a socket that fails. */
    static RankSocket accept(Socket socket, String secret) throws IOException {
        RankSocket end = new RankSocket(socket);
        byte[] own = randomBytes();
        byte[] theirs = end.exchange(own);
        boolean holds = MessageDigest.isEqual(end.readNonce(), proof(secret, "rank", own, theirs));
        end.write(holds ? proof(secret, "lead", own, theirs) : new byte[NONCE_BYTES]);
        return end.admitIf(holds);
    }

    /** A rank's end. */
    static RankSocket connect(Socket socket, String secret) throws IOException {
        RankSocket end = new RankSocket(socket);
        byte[] own = randomBytes();
        byte[] theirs = end.exchange(own);
        end.write(proof(secret, "rank", theirs, own));
        return end.admitIf(MessageDigest.isEqual(end.readNonce(), proof(secret, "lead", theirs, own)));
    }

    private byte[] exchange(byte[] nonce) throws IOException {
        out.writeLong(GREETING);
        write(nonce);
        if (in.readLong() != GREETING) {
            throw new ProtocolException("another program answers there");
        }
        return readNonce();
    }

    private void write(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
    }

    private byte[] readNonce() throws IOException {
        byte[] bytes = new byte[NONCE_BYTES];
        in.readFully(bytes);
        return bytes;
    }

    private static byte[] proof(String secret, String side, byte[] leadsNonce, byte[] ranksNonce) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), HMAC));
            mac.update(side.getBytes(StandardCharsets.UTF_8));
            mac.update(leadsNonce);
            return mac.doFinal(ranksNonce);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private RankSocket admitIf(boolean proved) throws WrongSecret {
        if (!proved) {
            throw new WrongSecret();
        }
        Daemons.start("heartbeat", () -> {
            while (!socket.isClosed()) {
                send(new Message(Message.Kind.HEARTBEAT));
                LockSupport.parkNanos(HEARTBEAT.toNanos());
            }
        });
        return this;
    }

    /** From now on, {@link #receive} gives up on an end that is silent for this long. */
    void allowSilence(Duration duration) {
        silence = duration;
    }

    /** A failure is left for {@link #receive} to report. A send that a dead host blocks ends when the socket closes. */
    synchronized void send(Message message) {
        try {
            out.writeByte(message.kind().ordinal());
            out.writeLong(message.order());
            out.writeInt(message.words().length);
            for (long word : message.words()) {
                out.writeLong(word);
            }
            out.flush();
        } catch (IOException e) {
            // The other end may have left a last message that has yet to be read.
        }
    }

    /**
     * The next message that is not a heartbeat.
     *
     * @throws SocketTimeoutException if the other end has fallen silent
     */
    Message receive() throws IOException {
        while (true) {
            Message.Kind kind = Message.Kind.values()[in.readUnsignedByte()];
            long order = in.readLong();
            long[] words = new long[in.readInt()];
            for (int i = 0; i < words.length; i++) {
                words[i] = in.readLong();
            }
            if (kind != Message.Kind.HEARTBEAT) {
                return new Message(kind, order, words);
            }
        }
    }

    /** How the other end was lost, as in "rank 3 has died". */
    String fate(IOException cause) {
        return cause instanceof SocketTimeoutException
                ? "has been silent for " + silence.toSeconds() + " s, so it, its host or the network has failed"
                : "has died";
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more is wanted of it.
        }
    }

    /** Counts silence in missed heartbeats and not by a clock, so that a suspended job resumes unharmed. */
    private final class SilenceCounter extends FilterInputStream {
        SilenceCounter() throws IOException {
            super(socket.getInputStream());
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            for (int missed = 1; ; missed++) {
                try {
                    return super.read(into, offset, length);
                } catch (SocketTimeoutException e) {
                    if (missed >= silence.dividedBy(HEARTBEAT)) {
                        throw e;
                    }
                }
            }
        }
    }
}
