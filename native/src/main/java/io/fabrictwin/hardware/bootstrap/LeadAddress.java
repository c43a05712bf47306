package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.host.NameFilter;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the lead listens, and what lets a rank in. It is all that passes through a file, like NCCL's unique id.
 *
 * @param hosts names or addresses, to be tried in turn
 */
record LeadAddress(List<String> hosts, int port, String secret) {
    static final String INTERFACES = "NCCL_SOCKET_IFNAME";

    /**
     * This host's addresses, likeliest first.
     *
     * @param names a {@link NameFilter} of interfaces, or empty
     */
    static List<InetAddress> ownAddresses(String names) throws SocketException {
        NameFilter wanted = NameFilter.parse(names);
        List<InetAddress> addresses = new ArrayList<>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparing(NetworkInterface::getIndex))
                .toList()) {
            if (each.isUp() && wanted.allows(each.getName())) {
                each.inetAddresses().filter(own -> !own.isLinkLocalAddress()).forEach(addresses::add);
            }
        }
        if (addresses.isEmpty()) {
            throw new HostException(INTERFACES + "=" + names
                    + " leaves no interface that is up and has an address; correct or unset it");
        }
        // On another host, a loopback address would lead to some other program.
        if (!addresses.stream().allMatch(InetAddress::isLoopbackAddress)) {
            addresses.removeIf(InetAddress::isLoopbackAddress);
        }
        addresses.sort(Comparator.comparing(address -> !(address instanceof Inet4Address)));
        return addresses;
    }

    /** Whole or not at all, and readable only by this user. */
    void write(Path file) throws IOException {
        Path folder = Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
        Path draft = Files.createTempFile(folder, file.getFileName().toString(), ".new");
        Files.write(
                draft,
                Stream.concat(Stream.of(secret, String.valueOf(port)), hosts.stream())
                        .toList());
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty before the lead has come. */
    static Optional<LeadAddress> read(Path file) {
        // Opening the folder makes NFS forget that the name was absent.
        try (DirectoryStream<Path> folder =
                Files.newDirectoryStream(file.toAbsolutePath().resolveSibling(""))) {
            List<String> lines = Files.readAllLines(file);
            return lines.size() > 2 && lines.get(1).matches("\\d{1,5}")
                    ? Optional.of(new LeadAddress(
                            lines.subList(2, lines.size()), Integer.parseInt(lines.get(1)), lines.get(0)))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Without the secret, since it goes into messages. */
    @Override
    public String toString() {
        return String.join(" or ", hosts) + ", port " + port;
    }
}
