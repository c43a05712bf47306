package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads an NCCL_TOPO_DUMP_FILE, or the skeleton that a provider gives as NCCL_TOPO_FILE. */
final class TopologyXml {
    /** The share of a PCIe link's signalling rate that is payload, as in the built-in profiles. */
    private static final double PCIE_PAYLOAD = 56.0 / 64;

    /** A rack of 72 GPUs takes under 100 KiB. */
    static final int MOST_BYTES = 4 << 20;

    private static final String SWITCH_CLASS = "0x068000";
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

    private final Inventory inventory;
    private final String source;

    private TopologyXml(Inventory inventory, String source) {
        this.inventory = inventory;
        this.source = source;
    }

    static void read(String text, Path file, Inventory inventory) {
        if (text.length() > MOST_BYTES) {
            throw Origin.of(file.toString())
                    .error("the topology is past the limit of " + Size.format(MOST_BYTES)
                            + "; give the file that NCCL_TOPO_DUMP_FILE writes on one node");
        }
        Element system = parse(text, file);
        Map<String, List<Element>> hosts = below(system, "cpu").stream()
                .collect(Collectors.groupingBy(
                        cpu -> cpu.getAttribute("host_hash"), LinkedHashMap::new, Collectors.toList()));
        if (!system.getTagName().equals("system") || hosts.isEmpty()) {
            throw Origin.of(file.toString())
                    .error(
                            "this is no topology of NCCL's, which has <cpu> elements in a <system>; set NCCL_TOPO_DUMP_FILE to get one");
        }
        new TopologyXml(inventory, String.valueOf(file.getFileName()))
                .readHost(hosts.values().iterator().next(), hosts.size());
    }

    private static Element parse(String text, Path file) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            // Without a document type there are no entities, and so nothing outside the file is read.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", "100");
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(new InputSource(new StringReader(text.stripLeading())))
                    .getDocumentElement();
        } catch (SAXException e) {
            throw new Origin(file.toString(), e instanceof SAXParseException at ? at.getLineNumber() : 0)
                    .error("this XML cannot be read (" + e.getMessage() + "); give the file as the library wrote it");
        } catch (ParserConfigurationException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private void readHost(List<Element> cpus, int hosts) {
        Element cpu = cpus.get(0);
        if (cpu.getAttribute("arch").equals("arm64")) {
            inventory.state(Cluster.CPU, Cluster.Cpu.ARM, source);
        } else if (cpu.hasAttribute("vendor")) {
            inventory.state(
                    Cluster.CPU,
                    cpu.getAttribute("vendor").contains("AMD") ? Cluster.Cpu.AMD : Cluster.Cpu.INTEL,
                    source);
        }
        List<Element> devices = cpus.stream()
                .flatMap(each -> below(each, "pci").stream())
                .filter(pci -> below(pci, "pci").isEmpty())
                .toList();
        List<Element> gpus = devices.stream()
                .filter(pci -> !below(pci, "gpu").isEmpty()
                        || pci.getAttribute("class").matches("0x(030|1200).*"))
                .toList();
        if (!gpus.isEmpty()) {
            inventory.state(Cluster.GPUS_PER_NODE, gpus.size(), source);
            readGpu(gpus.get(0), gpus.size(), hosts);
        }
        List<Element> ports =
                cpus.stream().flatMap(each -> below(each, "net").stream()).toList();
        if (ports.isEmpty()) {
            readSkeletonNics(devices.stream()
                    .filter(pci -> pci.getAttribute("class").startsWith("0x02"))
                    .toList());
        } else {
            readPorts(ports);
        }
    }

    private void readGpu(Element pci, int gpus, int hosts) {
        GpuModel.withDeviceId(pci.getAttribute("device"))
                .ifPresent(model -> inventory.gpu = inventory.first(inventory.gpu, model, source, "the GPU"));
        List<Element> c2c = below(pci, "c2c");
        if (c2c.isEmpty()) {
            statePcie(Gpu.PCIE_RATE, pci);
        } else {
            stateRate(Gpu.PCIE_RATE, number(c2c.get(0), "bw") * number(c2c.get(0), "count") / 1e3, "GB/s");
        }
        for (Element gpu : below(pci, "gpu")) {
            String target = gpu.getAttribute(gpu.hasAttribute("gcn") ? "gcn" : "sm");
            GpuModel.ofGeneration(target, !c2c.isEmpty())
                    .ifPresentOrElse(
                            model -> inventory.generation = new Inventory.Stated<>(model, source),
                            () -> inventory.warnings.add(
                                    source + ": no profile describes a GPU of generation " + target));
            readLinks(gpu, gpus, hosts);
        }
    }

    private void readLinks(Element gpu, int gpus, int hosts) {
        List<Element> nvlinks = below(gpu, "nvlink");
        List<Element> xgmi = below(gpu, "xgmi");
        boolean switched =
                nvlinks.stream().anyMatch(link -> link.getAttribute("tclass").equals(SWITCH_CLASS));
        int peers = nvlinks.size() + xgmi.size();
        if (!switched && gpus == 1) {
            return;
        }
        if (!switched && peers < gpus - 1) {
            inventory.state(Interconnect.KIND, Interconnect.Kind.PCIE, source);
            if (peers > 0) {
                inventory.warnings.add(source + ": a GPU has links to only " + peers + " of its " + (gpus - 1)
                        + " peers, which the twin cannot describe, so all go through PCIe");
            }
        } else if (nvlinks.isEmpty()) {
            inventory.state(Interconnect.KIND, Interconnect.Kind.XGMI, source);
        } else {
            inventory.state(Interconnect.KIND, switched ? Interconnect.Kind.NVSWITCH : Interconnect.Kind.MESH, source);
            DoubleStream counts = nvlinks.stream().mapToDouble(link -> number(link, "count"));
            int links = (int) (switched ? counts.sum() : counts.min().orElseThrow());
            if (links > 0) {
                inventory.state(Interconnect.LINKS, links, source);
            }
        }
        // The library joins the files of the hosts that share NVLink.
        if (switched && hosts > 1) {
            inventory.hostsInDomain = new Inventory.Stated<>(hosts, source);
        }
    }

    /** A slower port is taken to serve storage or management. */
    private void readPorts(List<Element> ports) {
        double fastest =
                ports.stream().mapToDouble(net -> number(net, "speed")).max().orElseThrow();
        List<Element> used =
                ports.stream().filter(net -> number(net, "speed") == fastest).toList();
        if (used.size() < ports.size()) {
            inventory.notes.add(source + ": " + (ports.size() - used.size()) + " slower ports are left out.");
        }
        Element net = used.get(0);
        Element pci = net.getParentNode().getParentNode() instanceof Element parent ? parent : net;
        stateRate(Nic.PORT_RATE, fastest / 1e3, "Gb/s");
        if (net.getAttribute("gdr").equals("0")) {
            inventory.warnings.add(
                    source + ": " + net.getAttribute("name")
                            + " has no GPUDirect RDMA, which the profile assumes; set env.NCCL_NET_GDR_LEVEL=0 in your studies");
        }
        readNic(net.getAttribute("name"), pci, used.size());
    }

    private void readSkeletonNics(List<Element> nics) {
        if (!nics.isEmpty()) {
            readNic("", nics.get(0), nics.size());
        }
    }

    private void readNic(String name, Element pci, int count) {
        inventory.nics = inventory.first(inventory.nics, count, source, "a node's NICs");
        statePcie(Nic.PCIE_RATE, pci);
        NicKind.of(name, pci.getAttribute("vendor"), pci.getAttribute("class").startsWith("0x0207"))
                .ifPresent(kind -> inventory.nic = inventory.first(inventory.nic, kind, source, "the NIC"));
    }

    private void statePcie(Key<Double> key, Element pci) {
        stateRate(key, number(pci, "link_speed") * number(pci, "link_width") / 8 * PCIE_PAYLOAD, "GB/s");
    }

    private void stateRate(Key<Double> key, double rate, String unit) {
        if (rate > 0) {
            inventory.state(key.name(), Numbers.plain(rate, 4) + unit, source);
        }
    }

    /** The number that an attribute starts with; 0 if there is none. */
    private static double number(Element element, String attribute) {
        Matcher number = NUMBER.matcher(element.getAttribute(attribute));
        return number.lookingAt() ? Double.parseDouble(number.group()) : 0;
    }

    private static List<Element> below(Element parent, String tag) {
        NodeList all = parent.getElementsByTagName(tag);
        return IntStream.range(0, all.getLength())
                .mapToObj(i -> (Element) all.item(i))
                .toList();
    }
}
