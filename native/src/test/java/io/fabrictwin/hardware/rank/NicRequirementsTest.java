package io.fabrictwin.hardware.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.model.hardware.Nic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choosing NICs, on sysfs trees laid out like real hosts'. */
class NicRequirementsTest {
    @TempDir
    Path root;

    private Path pci(int bridge, String address) throws IOException {
        Path device = Files.createDirectories(root.resolve("devices/pci0000:0" + bridge + "/bridge/" + address));
        write(device.resolve("numa_node"), String.valueOf(bridge / 2));
        write(device.resolve("local_cpulist"), bridge < 2 ? "0-3,8" : "4-7");
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("bus/pci/devices")).resolve(address), device);
        return device;
    }

    private void gpu(int bridge, String address) throws IOException {
        Path device = pci(bridge, address);
        write(device.resolve("vendor"), "0x1002");
        write(device.resolve("class"), "0x120000");
    }

    private Path nic(String name, String driver, int bridge, String address, int gigabits) throws IOException {
        Path device = pci(bridge, address);
        Files.createSymbolicLink(device.resolve("driver"), Files.createDirectories(root.resolve("drivers/" + driver)));
        Path port = root.resolve("class/infiniband/" + name + "/ports/1");
        write(port.resolve("state"), "4: ACTIVE");
        write(port.resolve("link_layer"), driver.equals("efa") ? "Unknown" : "Ethernet");
        write(port.resolve("rate"), gigabits + " Gb/sec (4X NDR)");
        Files.createSymbolicLink(root.resolve("class/infiniband/" + name + "/device"), device);
        return port;
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text + "\n");
    }

    /** Two GPUs whose NICs are named the other way round, and a front-end NIC beside the first. */
    private Path pollaraHost() throws IOException {
        gpu(0, "0000:05:00.0");
        gpu(2, "0000:85:00.0");
        nic("mlx5_0", "mlx5_core", 0, "0000:01:00.0", 100);
        nic("ionic_0", "ionic", 2, "0000:06:00.0", 400);
        return nic("ionic_1", "ionic", 0, "0000:86:00.0", 400);
    }

    private static NicRequirements nics(int gpu, int perGpu, int onHost, Nic.Family family, int gigabits, String hca) {
        return new NicRequirements(
                gpu,
                perGpu,
                1,
                onHost,
                family,
                gigabits * 125_000_000L,
                2,
                4096,
                true,
                NicRequirements.NEAREST,
                new IbVariables(Map.of(IbVariables.HCA, hca)));
    }

    private List<String> chosen(NicTransport transport, NicRequirements nics) {
        return nics.choose(transport, new Sysfs(root)).stream()
                .map(RdmaPort::device)
                .toList();
    }

    @Test
    void eachGpuGetsItsNearestNicAndItsCores() throws IOException {
        pollaraHost();
        assertThat(chosen(NicTransport.VERBS, nics(1, 1, 2, Nic.Family.IONIC, 400, "")))
                .containsExactly("ionic_0");
        RdmaPort first = nics(0, 1, 2, Nic.Family.IONIC, 400, "")
                .choose(NicTransport.VERBS, new Sysfs(root))
                .get(0);
        assertThat(first.device()).isEqualTo("ionic_1");
        assertThat(first.place().nearbyCpus().stream()).containsExactly(0, 1, 2, 3, 8);
    }

    @Test
    void aP5RankGetsFourEfasOfItsOwn() throws IOException {
        for (int gpu = 0; gpu < 2; gpu++) {
            gpu(gpu, "0000:1" + gpu + ":00.0");
            for (int i = 0; i < 4; i++) {
                nic("rdmap" + i + gpu, "efa", gpu, "0000:2" + i + ":0" + gpu + ".0", 100);
            }
        }
        assertThat(chosen(NicTransport.EFA, nics(1, 4, 8, Nic.Family.EFA, 100, "")))
                .containsExactly("rdmap01", "rdmap11", "rdmap21", "rdmap31");
        assertThatThrownBy(() -> chosen(NicTransport.VERBS, nics(0, 1, 1, Nic.Family.GENERIC, 100, "")))
                .hasMessageContaining("no active RoCE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ionic              | ionic_0 ionic_1
            ^ionic_1           | mlx5_0 ionic_0
            =ionic             |
            ^=mlx5_0           | ionic_0 ionic_1
            ionic_0:1,mlx5_0:2 | ionic_0
            """)
    void readsNcclIbHcaAsNcclDoes(String hca, String names) throws IOException {
        pollaraHost();
        assertThat(new Sysfs(root)
                        .ports().stream()
                                .filter(new IbVariables(Map.of(IbVariables.HCA, hca))::allows)
                                .map(RdmaPort::device))
                .containsExactly(names == null ? new String[0] : names.split(" "));
    }

    @Test
    void refusesAHostThatContradictsTheProfile() throws IOException {
        Path port = pollaraHost();
        NicRequirements pollara = nics(0, 1, 2, Nic.Family.IONIC, 400, "");
        RdmaPort first = pollara.choose(NicTransport.VERBS, new Sysfs(root)).get(0);
        assertThatThrownBy(() -> pollara.check(first, new VerbsFacts("", false, 2, 1024)))
                .hasMessageContaining("--set cluster.nic.mtu=1024");
        assertThatThrownBy(() -> pollara.check(first, new VerbsFacts("", false, 1, 4096)))
                .hasMessageContaining("--set cluster.nic.pipelines=1");
        assertThatThrownBy(() -> chosen(NicTransport.VERBS, nics(0, 1, 2, Nic.Family.INFINIBAND, 400, "")))
                .hasMessageContaining("cluster.nic.family is infiniband");
        write(port.resolve("rate"), "200 Gb/sec (4X HDR)");
        assertThatThrownBy(() -> chosen(NicTransport.VERBS, pollara))
                .hasMessageContaining("400Gb/s there, but 200Gb/s here");
        write(port.resolve("state"), "1: DOWN");
        assertThatThrownBy(() -> chosen(NicTransport.VERBS, pollara)).hasMessageContaining("needs 2 NICs");
    }

    @Test
    void prefersARoutableIpv4RoceV2GidUnlessOneIsNamed() throws IOException {
        Path folder = nic("ionic_0", "ionic", 0, "0000:06:00.0", 400);
        List<String> gids = List.of(
                "fe80:0000:0000:0000:0000:0000:0000:0001",
                "2001:0db8:0000:0000:0000:0000:0000:0001",
                "0000:0000:0000:0000:0000:ffff:c000:0201",
                "0000:0000:0000:0000:0000:ffff:c000:0201",
                "0000:0000:0000:0000:0000:0000:0000:0000");
        for (int i = 0; i < gids.size(); i++) {
            write(folder.resolve("gids/" + i), gids.get(i));
            write(folder.resolve("gid_attrs/types/" + i), i == 2 ? "IB/RoCE v1" : "RoCE v2");
        }
        write(folder.resolve("hw_counters/tx_rdma_retx_pkts"), "7");
        write(folder.resolve("hw_counters/tx_rdma_ucast_bytes"), "9");
        RdmaPort port = new Sysfs(root).ports().get(0);
        assertThat(new IbVariables(Map.of(IbVariables.GID_INDEX, "-1")).gidIndexOf(port))
                .isEqualTo(3);
        assertThat(new IbVariables(Map.of(IbVariables.GID_INDEX, "1")).gidIndexOf(port))
                .isEqualTo(1);
        assertThatThrownBy(new IbVariables(Map.of(IbVariables.TC, "300"))::trafficClass)
                .hasMessageContaining("NCCL_IB_TC");
        assertThat(port.lossCounters()).isEqualTo(Map.of("tx_rdma_retx_pkts", 7L));
    }
}
