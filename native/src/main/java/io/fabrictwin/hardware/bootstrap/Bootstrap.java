package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a job's ranks find their lead. Either the environment gives its address and a secret, or the lead picks both and
 * publishes them in a file, which it removes once all have come. Everything else goes over TCP.
 */
public final class Bootstrap {
    public static final String ADDRESS = "TWIN_BOOTSTRAP";
    public static final String SECRET = "TWIN_SECRET";
    public static final String JOIN_SECONDS = "TWIN_JOIN_SECONDS";

    private static final Pattern HOST_AND_PORT = Pattern.compile("\\[?(.+?)]?:(\\d{1,5})");
    private static final int LARGEST_PORT = 65_535;
    private static final int LEAST_SECRET = 16;
    private static final int TO_CONNECT_MILLIS = 2000;
    private static final Duration RETRY = Duration.ofMillis(100);
    /** A file with the wrong secret may be a killed job's, which the lead is about to replace. */
    private static final int RETRIES_ON_WRONG_SECRET = 50;

    private final Map<String, String> environment;
    private final Optional<Path> file;
    private final boolean oneHost;
    private volatile Optional<LeadAddress> known;

    private Bootstrap(Map<String, String> environment, Optional<Path> file, boolean oneHost) {
        this.environment = environment;
        this.oneHost = oneHost;
        known = Optional.ofNullable(environment.get(ADDRESS))
                .filter(text -> !text.isBlank())
                .map(text -> given(text.strip(), environment.getOrDefault(SECRET, "")));
        this.file = file.filter(path -> known.isEmpty());
    }

    /** @param folder which all ranks share, unless the environment gives the lead's address */
    public static Bootstrap of(Launch launch, Path folder, Map<String, String> environment) {
        return new Bootstrap(
                environment, Optional.of(folder.resolve(".twin-bootstrap-" + launch.job())), launch.oneHost());
    }

    /** For a lead that starts its own ranks, and passes them {@link #variables}. It listens only on loopback. */
    public static Bootstrap onLoopback() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.remove(ADDRESS);
        return new Bootstrap(environment, Optional.empty(), true);
    }

    /** For those ranks. */
    static Bootstrap inherited() {
        return new Bootstrap(System.getenv(), Optional.empty(), true);
    }

    private static LeadAddress given(String text, String secret) {
        Matcher parts = HOST_AND_PORT.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > LARGEST_PORT) {
            throw new HostException(ADDRESS + " is '" + text + "'; set it to rank 0's HOST:PORT, as in node1:29500");
        }
        if (secret.length() < LEAST_SECRET) {
            throw new HostException(ADDRESS + " needs a " + SECRET + " of at least " + LEAST_SECRET
                    + " characters, the same on every rank: export " + SECRET + "=$(openssl rand -hex 16)");
        }
        return new LeadAddress(List.of(parts.group(1)), port, secret);
    }

    /** How long ranks may take to start, on a busy file system. */
    Duration toJoin() {
        String seconds = environment.getOrDefault(JOIN_SECONDS, "180");
        if (!seconds.matches("[1-9]\\d{0,5}")) {
            throw new HostException(JOIN_SECONDS + " is '" + seconds + "'; set it to a whole number, such as 600");
        }
        return Duration.ofSeconds(Long.parseLong(seconds));
    }

    /** Opens the lead's port, and makes it known. */
    ServerSocket listen(int ranks) {
        try {
            if (known.isPresent()) {
                return new ServerSocket(known.get().port(), ranks, boundAddress(known.get()));
            }
            String names = environment.getOrDefault(LeadAddress.INTERFACES, "").strip();
            List<InetAddress> own =
                    oneHost ? List.of(InetAddress.getLoopbackAddress()) : LeadAddress.ownAddresses(names);
            // Unless an interface is named, any of them may be the one that the other hosts reach.
            boolean everywhere = !oneHost && names.isEmpty();
            ServerSocket server = new ServerSocket(0, ranks, everywhere ? null : own.get(0));
            known = Optional.of(new LeadAddress(
                    own.stream()
                            .limit(everywhere ? own.size() : 1)
                            .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
                            .toList(),
                    server.getLocalPort(),
                    HexFormat.of().formatHex(RankSocket.randomBytes())));
            publish(server);
            return server;
        } catch (IOException e) {
            throw new HostException(
                    "rank 0 cannot listen"
                            + known.map(address -> " on " + address).orElse("") + " (" + e.getMessage() + "); "
                            + ADDRESS + ", if set, must name its host and a free port",
                    e);
        }
    }

    /** Debian resolves a host's own name to a loopback address, which other hosts do not use for it. */
    private static @Nullable InetAddress boundAddress(LeadAddress address) throws IOException {
        InetAddress resolved = InetAddress.getByName(address.hosts().get(0));
        return resolved.isLoopbackAddress() && address.hosts().get(0).matches("(?!localhost$)[a-zA-Z].*")
                ? null
                : resolved;
    }

    private void publish(ServerSocket server) throws IOException {
        try {
            if (file.isPresent()) {
                known.orElseThrow().write(file.get());
            }
        } catch (IOException e) {
            server.close();
            throw new HostException(
                    "rank 0 cannot write its address to " + file.get() + " (" + e
                            + "); give --out a folder that all ranks share, or set " + ADDRESS + " and " + SECRET,
                    e);
        }
    }

    String secret() {
        return known.orElseThrow().secret();
    }

    /** What leads another process to this lead, once it listens. */
    public Map<String, String> variables() {
        LeadAddress address = known.orElseThrow();
        return Map.of(ADDRESS, "[" + address.hosts().get(0) + "]:" + address.port(), SECRET, address.secret());
    }

    void withdraw() {
        file.ifPresent(path -> FileUtils.deleteQuietly(path.toFile()));
    }

    /** What to look at when ranks do not come. */
    String advice() {
        return file.isPresent()
                ? "give every rank the same --out on a shared file system, and set " + LeadAddress.INTERFACES
                        + " to an interface that all hosts reach"
                : "see that every rank has the same " + ADDRESS + " and " + SECRET
                        + ", and that no firewall is between";
    }

    /** A rank's side: tries until the lead answers. */
    RankSocket connect() {
        String problem = "it never wrote " + file.map(Path::toString).orElse("its address");
        int refusals = 0;
        for (long end = System.nanoTime() + toJoin().toNanos(); System.nanoTime() - end < 0; ) {
            Optional<LeadAddress> address = known.or(() -> file.flatMap(LeadAddress::read));
            try {
                if (address.isPresent()) {
                    return connect(address.get());
                }
            } catch (RankSocket.WrongSecret e) {
                problem = "it refused this rank's secret, at " + address.get();
                if (file.isEmpty() || ++refusals > RETRIES_ON_WRONG_SECRET) {
                    break;
                }
            } catch (IOException e) {
                problem = "it does not answer at " + address.get() + " (" + e.getMessage() + ")";
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
        throw new HostException("cannot join rank 0: " + problem + "; " + advice());
    }

    private static RankSocket connect(LeadAddress address) throws IOException {
        IOException failure = new ConnectException();
        for (String host : address.hosts()) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(host, address.port()), TO_CONNECT_MILLIS);
                return RankSocket.connect(socket, address.secret());
            } catch (IOException e) {
                socket.close();
                failure = failure instanceof RankSocket.WrongSecret ? failure : e;
            }
        }
        throw failure;
    }
}
