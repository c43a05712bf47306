package io.fabrictwin.model.hardware;

import io.fabrictwin.model.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The tiers above the NICs: leaves, whose uplinks reach the spines, and pods, whose uplinks reach the core. It numbers
 * those uplinks pod by pod, each way, so that they repeat as the nodes do. Under spraying a switch's uplinks are one
 * resource with their rates added up.
 */
final class Switches {
    private static final Pattern UPLINK = Pattern.compile("(leaf|pod)(\\d{1,9})/uplink(\\d{1,9})(?:/([tr]x))?");

    /**
     * @param cables the physical uplinks of one switch
     * @param resources how many resources stand for them in one direction
     * @param rate of each resource
     */
    private record Tier(String name, int switches, int cables, int resources, double rate) {}

    private final Cluster cluster;
    private final long seed;
    private final int first;
    private final int rails;
    private final int leavesPerPod;
    private final Tier leaves;
    private final Tier pods;
    private final int perPod;

    /** @param first the id of the first uplink */
    Switches(Cluster cluster, long seed, int first) {
        this.cluster = cluster;
        this.seed = new SplittableRandom(seed).nextLong();
        this.first = first;
        Network network = cluster.network();
        rails = network.topology().hasRails() ? cluster.nicsPerNode() : 1;
        int count = groups(cluster) * rails;
        leavesPerPod = network.leavesPerPod() == 0 ? count : Math.min(count, network.leavesPerPod());
        double ports = (double) network.nodesPerLeaf() * cluster.nicsPerNode() / rails / network.oversubscription();
        leaves = tier("leaf", count, ports);
        pods = tier("pod", (count - 1) / leavesPerPod + 1, ports * leavesPerPod / network.coreOversubscription());
        perPod = 2 * (leavesPerPod * leaves.resources + pods.resources);
    }

    private Tier tier(String name, int switches, double ports) {
        int cables = (int) Math.ceil(ports);
        int resources = switches == 1 ? 0 : cluster.network().routing() == Network.Routing.HASH ? cables : 1;
        return new Tier(name, switches, cables, resources, ports * cluster.nic().portRate() / Math.max(1, resources));
    }

    private static int groups(Cluster cluster) {
        return (cluster.nodes() - 1) / cluster.network().nodesPerLeaf() + 1;
    }

    /** No fewer than {@link #size} would give, without the risk of overflow. */
    static long mostResources(Cluster cluster) {
        Network network = cluster.network();
        long uplinks = network.routing() == Network.Routing.HASH ? network.nodesPerLeaf() : 1;
        return (network.leavesPerPod() == 0 ? 2 : 8) * uplinks * groups(cluster) * cluster.nicsPerNode();
    }

    int size() {
        return pods.switches * perPod;
    }

    /** The nodes after which the switches repeat. */
    int period() {
        return size() == 0 ? 1 : cluster.network().nodesPerLeaf() * (pods.switches > 1 ? leavesPerPod / rails : 1);
    }

    private Tier tierOf(int id) {
        return (id - first) % perPod < 2 * leavesPerPod * leaves.resources ? leaves : pods;
    }

    double rate(int id) {
        return tierOf(id).rate;
    }

    /** How many physical uplinks a resource stands for. */
    int cables(int id) {
        return tierOf(id).cables / tierOf(id).resources;
    }

    String name(int id) {
        int pod = (id - first) / perPod;
        int link = (id - first) % perPod / 2;
        String way = (id - first) % 2 == Fabric.TX ? "/tx" : "/rx";
        return tierOf(id) == leaves
                ? "leaf" + (pod * leavesPerPod + link / leaves.resources) + "/uplink" + link % leaves.resources + way
                : "pod" + pod + "/uplink" + (link - leavesPerPod * leaves.resources) + way;
    }

    List<String> lastNames() {
        List<String> names = new ArrayList<>();
        for (Tier tier : List.of(leaves, pods)) {
            if (tier.resources > 0) {
                names.add(tier.name + (tier.switches - 1) + "/uplink" + (tier.cables - 1));
            }
        }
        return names;
    }

    /** The resources that carry the uplink of this name. */
    int[] named(String name) {
        Matcher uplink = UPLINK.matcher(name);
        if (!uplink.matches()) {
            return new int[0];
        }
        Tier tier = uplink.group(1).equals("leaf") ? leaves : pods;
        int owner = Integer.parseInt(uplink.group(2));
        int cable = Integer.parseInt(uplink.group(3));
        if (tier.resources == 0 || owner >= tier.switches || cable >= tier.cables) {
            return new int[0];
        }
        int id = uplink(tier, owner, cable % tier.resources);
        return uplink.group(4) == null
                ? new int[] {id, id + 1}
                : new int[] {id + (uplink.group(4).equals("tx") ? 0 : 1)};
    }

    /** Which of its resource's cables the name is. */
    int cableOf(String name, int id) {
        Matcher uplink = UPLINK.matcher(name);
        return uplink.matches() ? Integer.parseInt(uplink.group(3)) % cables(id) : 0;
    }

    /** See {@link Fabric#onFirstRail}. */
    int onFirstRail(int id) {
        int perLeaf = 2 * leaves.resources;
        int rail = (id - first) / perLeaf % rails;
        return id - (rail - rail % cluster.nicsPerGpu()) * perLeaf;
    }

    int leaf(Endpoint end) {
        return cluster.nodeOf(end.rank()) / cluster.network().nodesPerLeaf() * rails + end.nic() % rails;
    }

    /**
     * Adds the uplinks between two NICs, and returns how many switches lie on the way after the first.
     *
     * @param flow tells apart the queue pairs between two ranks
     * @param gone the resources that the switches route round
     */
    int route(Endpoint from, Endpoint to, int flow, IntPredicate gone, IntStream.Builder ids) {
        int source = leaf(from);
        int target = leaf(to);
        if (source == target) {
            return 0;
        }
        SplittableRandom hash =
                new SplittableRandom((((long) from.rank() * Limits.RANKS + to.rank()) << 20) + flow + seed);
        cross(leaves, source, target, hash, gone, ids);
        if (source / leavesPerPod == target / leavesPerPod) {
            return 2;
        }
        cross(pods, source / leavesPerPod, target / leavesPerPod, hash, gone, ids);
        return 4;
    }

    private void cross(
            Tier tier, int source, int target, SplittableRandom hash, IntPredicate gone, IntStream.Builder ids) {
        IntPredicate works = spine -> !gone.test(uplink(tier, source, spine) + Fabric.TX)
                && !gone.test(uplink(tier, target, spine) + Fabric.RX);
        int spine = hash.nextInt(tier.resources);
        if (!works.test(spine)) {
            int[] others = IntStream.range(0, tier.resources).filter(works).toArray();
            spine = others.length == 0 ? spine : others[hash.nextInt(others.length)];
        }
        ids.add(uplink(tier, source, spine) + Fabric.TX).add(uplink(tier, target, spine) + Fabric.RX);
    }

    private int uplink(Tier tier, int owner, int resource) {
        return tier == leaves
                ? first + owner / leavesPerPod * perPod + 2 * (owner % leavesPerPod * leaves.resources + resource)
                : first + owner * perPod + 2 * (leavesPerPod * leaves.resources + resource);
    }
}
