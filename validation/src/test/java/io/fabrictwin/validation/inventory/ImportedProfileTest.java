package io.fabrictwin.validation.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.validation.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportedProfileTest {
    private static final String SWITCH = "<nvlink target='fffffff:ff:ff.0' count='%d' tclass='0x068000'/>";
    private static final String LOG = """
            #  Rank  0 Group  0 Pid 11 on 7a device  0 [0000:05:00] NVIDIA H200
            #  Rank  1 Group  0 Pid 12 on 7a device  1 [0000:15:00] NVIDIA H200
            7a:11:11 [0] NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/RoCE [RO]; OOB eth0
            7a:11:11 [0] NCCL INFO NVLS multicast support is not available on dev 0
            7a:11:11 [0] NCCL INFO comm 0x1 rank 0 nRanks 4 nNodes 2 localRanks 2 localRank 0 MNNVL 0
            7a:11:11 [0] NCCL INFO 6 coll channels, 0 collnet channels, 0 nvls channels, 8 p2p channels
            """;

    @TempDir
    Path folder;

    /** A host whose GPUs each share a PCIe switch with one port. */
    private static String topology(int gpus, String gpu, String links, String port, int megabits) {
        String pair = """
                <pci class='0x060400'>
                  <pci class='0x030200' link_speed='16.0 GT/s PCIe' link_width='16'><gpu %s>%s</gpu></pci>
                  <pci class='0x020000' link_speed='32 GT/s' link_width='8'><nic><net name='%s' speed='%d'/></nic></pci>
                </pci>
                """.formatted(gpu, links, port, megabits);
        return "<system version='1'><cpu vendor='AuthenticAMD'>" + pair.repeat(gpus) + "</cpu></system>";
    }

    private ImportedProfile read(String... texts) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String text : texts) {
            files.add(Files.writeString(folder.resolve("file" + files.size()), text));
        }
        return ImportedProfile.read(files, null);
    }

    private Point point(ImportedProfile profile) throws IOException {
        Path saved = Files.writeString(folder.resolve("ours.yaml"), profile.yaml());
        return Lab.study("{cluster.nodes: 2, workload: {kind: collective, bytes: 64MiB}}", "cluster.profile=" + saved)
                .points()
                .get(0);
    }

    @Test
    void aDumpGivesTheGpusLinksAndNicsAndListsTheRest() throws IOException {
        ImportedProfile profile = read(topology(4, "sm='90'", SWITCH.formatted(9), "ionic_0", 200_000));
        Cluster cluster = point(profile).plan().cluster();
        Cluster base = point(read(topology(4, "sm='90'", SWITCH.formatted(18), "mlx5_0", 400_000)))
                .plan()
                .cluster();
        assertThat(profile.base()).isEqualTo("h100-ib");
        assertThat(cluster.gpusPerNode()).isEqualTo(4);
        assertThat(cluster.interconnect().rate()).isCloseTo(base.interconnect().rate() / 2, withinPercentage(0.1));
        assertThat(cluster.gpu().pcieRate()).isEqualTo(28e9);
        assertThat(cluster.nic())
                .extracting(Nic::family, Nic::pipelines, Nic::portRate, Nic::pcieRate)
                .containsExactly(Nic.Family.IONIC, 2, 25e9, 28e9);
        assertThat(profile.unstated())
                .extracting(ImportedProfile.Value::key)
                .contains("cluster.nic.latency", "cluster.network.topology")
                .doesNotContain("cluster.nic.port_rate");
    }

    @Test
    void aLogNamesTheGpuAndItsChannelsWhateverTheOrderOfTheFiles() throws IOException {
        ImportedProfile profile = read(LOG, topology(2, "sm='90'", SWITCH.formatted(18), "mlx5_0", 400_000));
        assertThat(profile.base()).isEqualTo("h200-ib");
        assertThat(profile.warnings()).isEmpty();
        assertThat(point(profile).plan().cluster().interconnect().inSwitchReduction())
                .isFalse();
        assertThat(point(profile).plan().jobs().get(0).facts().get(Collective.CHANNELS))
                .isEqualTo(6);
    }

    @Test
    void aMeshAndJoinedEfaDevicesAreRecognised() throws IOException {
        String mesh = "<nvlink count='6' tclass='0x030200'/>".repeat(3) + "<c2c bw='44712' count='10'/>";
        assertThat(read(topology(4, "sm='90'", mesh, "cxi0", 200_000)).base()).isEqualTo("gh200-slingshot");
        Cluster p5 = point(read(topology(8, "sm='90'", SWITCH.formatted(18), "rdmap79s0", 400_000)))
                .plan()
                .cluster();
        assertThat(p5.nicsPerGpu()).isEqualTo(4);
        assertThat(p5.nic().portRate()).isEqualTo(12.5e9);
    }

    @Test
    void whatCannotGiveAProfileSaysWhatItLacks() throws IOException {
        Path other = Files.writeString(folder.resolve("other"), "90");
        Map.of(
                        "<system><cpu><pci class='0x030200'/></cpu></system>",
                        "which GPU the node has",
                        topology(2, "sm='70'", "", "mlx5_0", 100_000),
                        "generation 70",
                        "<system>\n<cpu>\n</system>",
                        "file0:3",
                        "<html/>",
                        "no topology",
                        "<!DOCTYPE system [<!ENTITY sm SYSTEM '" + other.toUri() + "'>]><system>&sm;</system>",
                        "DOCTYPE")
                .forEach((text, message) -> assertThatThrownBy(() -> read(text))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void anEmptyOrOverlongFileIsRefused() {
        assertThatThrownBy(() -> read(LOG, "\n")).hasMessageContaining("file1: the file is empty");
        assertThatThrownBy(() -> read("<system>" + " ".repeat(4 << 20))).hasMessageContaining("limit of 4 MiB");
    }
}
