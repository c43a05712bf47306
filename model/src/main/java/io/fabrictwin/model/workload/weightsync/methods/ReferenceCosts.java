package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import java.util.List;

/**
 * What software spends on the references of a pull, one for each slice of a tensor. Times are picoseconds.
 *
 * @param registerCost of each region; 0 if memory is registered beforehand
 * @param referenceLatency 0 if the readers keep their references
 * @param readCost of posting one more read
 */
record ReferenceCosts(
        OneSided transport, long registerCost, double registerRate, long referenceLatency, double readCost) {
    enum OneSided {
        /** Everything is prepared beforehand. */
        RDMA,
        NIXL,
        YR
    }

    enum Registration {
        BEFOREHAND,
        PER_REFERENCE
    }

    /** One transport's parameters. */
    private record Prices(Key<Long> registerCost, Key<Double> registerRate, Key<Long> referenceLatency) {
        static Prices of(String name, String cost, String rate, String basis, String latency) {
            String prefix = "cluster.weight_sync." + name + ".";
            return new Prices(
                    Key.of(
                            prefix + "register_cost",
                            Types.TIME,
                            cost,
                            "Fixed time to register one region (" + basis + ")."),
                    Key.of(
                            prefix + "register_rate",
                            Types.RATE,
                            rate,
                            "How fast bytes are registered (" + basis + ")."),
                    Key.of(
                            prefix + "reference_latency",
                            Types.TIME,
                            latency,
                            "Time to fetch one reference (assumed)."));
        }
    }

    private static final Prices NIXL = Prices.of("nixl", "1.044ms", "209GB/s", "fitted to Ray's tuning guide", "200us");
    private static final Prices YR = Prices.of("yr", "200us", "20GB/s", "assumed", "400us");
    private static final Key<OneSided> USUAL_TRANSPORT = Key.of(
            "cluster.weight_sync.transport",
            Types.choice(OneSided.class),
            "rdma",
            "This cluster's default for `policy.sync_transport`.");
    private static final Key<OneSided> TRANSPORT = Key.of(
            "policy.sync_transport",
            Types.choice(OneSided.class),
            "What carries the pulls. Ray's `nixl` and `yr` register and fetch every slice in each sync.");
    private static final Key<Registration> REGISTRATION = Key.of(
            "policy.registration",
            Types.choice(Registration.class),
            "When both ends register memory. By default the transport decides.");
    private static final Key<SyncKeys.Lifetime> REFERENCES = Key.of(
            "policy.references",
            Types.choice(SyncKeys.Lifetime.class),
            "Whether readers fetch their references again in every sync. By default the transport decides.");

    static final List<Key<?>> KEYS = List.of(
            USUAL_TRANSPORT,
            TRANSPORT,
            REGISTRATION,
            REFERENCES,
            NIXL.registerCost(),
            NIXL.registerRate(),
            NIXL.referenceLatency(),
            YR.registerCost(),
            YR.registerRate(),
            YR.referenceLatency());

    static ReferenceCosts from(Settings settings, Sync sync, RdmaPaths reads) {
        OneSided transport = settings.find(TRANSPORT).orElseGet(() -> settings.get(USUAL_TRANSPORT));
        boolean ray = transport != OneSided.RDMA;
        boolean registers = settings.find(REGISTRATION)
                .map(Registration.PER_REFERENCE::equals)
                .orElse(ray);
        boolean fetches = settings.find(REFERENCES)
                .map(SyncKeys.Lifetime.PER_SYNC::equals)
                .orElse(ray);
        Prices prices = transport == OneSided.YR ? YR : NIXL;
        // One thread posts the reads and the pipelines share them, so the slower of the two sets the pace.
        double readCost = Math.max(
                (double) sync.transport().postCost(),
                (double) sync.cluster().nic().wqeCost() / reads.contexts());
        return new ReferenceCosts(
                transport,
                registers ? settings.get(prices.registerCost()) : 0,
                registers ? settings.get(prices.registerRate()) : Rate.UNLIMITED,
                fetches ? settings.get(prices.referenceLatency()) : 0,
                readCost);
    }

    String backend() {
        return transport == OneSided.RDMA ? Backend.DIRECT.toString() : Types.word(transport);
    }

    double publishing(long references, long bytes) {
        return (double) references * registerCost + bytes / registerRate * Time.SECOND;
    }

    /** The reader fetches each reference, and registers its target. */
    double beforeReading(long references, long bytes) {
        return (double) references * referenceLatency + publishing(references, bytes);
    }

    /** One get stands for many reads. This is the time to post the others. */
    double posting(long reads) {
        return (reads - 1) * readCost;
    }
}
