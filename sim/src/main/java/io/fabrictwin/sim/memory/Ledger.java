package io.fabrictwin.sim.memory;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What each GPU holds over time. A GPU that runs out is noted and carries on, so that the peak shows what it needed. */
public final class Ledger {
    private static final int MOST_STEPS = 2000;
    private static final int MOST_NAMED = 5;

    private final List<Buffer> buffers;
    private final long capacity;
    private final Account[] accounts;
    private long changes;

    private static final class Account {
        long used;
        long peak;
        /** By buffer, from the first alloc or free. */
        long @Nullable [] held;
        /** What it held when it first ran out. */
        long @Nullable [] overdrawn;

        long overdrawnAt;
        /** Pairs of time and bytes. */
        long[] steps = new long[2];

        int stepCount = 1;
    }

    public Ledger(Plan plan, int ranks) {
        buffers = plan.buffers();
        capacity = plan.cluster().gpu().memory();
        accounts = new Account[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            Account account = new Account();
            long[] held = atStart(rank);
            for (long bytes : held) {
                account.used += bytes;
            }
            account.peak = account.used;
            account.steps[1] = account.used;
            account.overdrawn = account.used > capacity ? held : null;
            accounts[rank] = account;
        }
    }

    private long[] atStart(int rank) {
        long[] held = new long[buffers.size()];
        for (int i = 0; i < held.length; i++) {
            Buffer buffer = buffers.get(i);
            held[i] = buffer.memory() == Memory.GPU && !buffer.dynamic() ? buffer.bytes(rank) : 0;
        }
        return held;
    }

    /** Gives a buffer a new size: 0 frees it. */
    public void resize(int rank, int buffer, long bytes, long time) {
        changes++;
        if (buffers.get(buffer).memory() != Memory.GPU) {
            return;
        }
        Account account = accounts[rank];
        long[] held = account.held == null ? atStart(rank) : account.held;
        account.held = held;
        account.used += bytes - held[buffer];
        held[buffer] = bytes;
        if (account.used > capacity && account.overdrawn == null) {
            account.overdrawn = held.clone();
            account.overdrawnAt = time;
        }
        record(account, time);
        account.peak = Math.max(account.peak, account.used);
    }

    /** A full history is halved, keeping the higher of each two steps, so that it still spans the run and shows its peak. */
    private static void record(Account account, long time) {
        if (account.stepCount == MOST_STEPS) {
            for (int i = 0; i < MOST_STEPS / 2; i++) {
                account.steps[2 * i] = account.steps[4 * i];
                account.steps[2 * i + 1] = Math.max(account.steps[4 * i + 1], account.steps[4 * i + 3]);
            }
            account.stepCount /= 2;
        }
        if (2 * account.stepCount == account.steps.length) {
            account.steps = Arrays.copyOf(account.steps, 4 * account.stepCount);
        }
        account.steps[2 * account.stepCount] = time;
        account.steps[2 * account.stepCount++ + 1] = account.used;
    }

    public long peak() {
        return accounts[worst()].peak;
    }

    private int worst() {
        int worst = 0;
        for (int rank = 1; rank < accounts.length; rank++) {
            worst = accounts[rank].peak > accounts[worst].peak ? rank : worst;
        }
        return worst;
    }

    /** The worst GPU's steps up to {@code end}; empty if its use never changed. */
    public List<Telemetry.MemoryStep> history(long end) {
        int rank = worst();
        Account account = accounts[rank];
        List<Telemetry.MemoryStep> steps = new ArrayList<>();
        for (int i = 0; i < account.stepCount; i++) {
            steps.add(new Telemetry.MemoryStep(
                    rank, Time.toMicros((double) account.steps[2 * i]), account.steps[2 * i + 1]));
        }
        steps.add(new Telemetry.MemoryStep(rank, Time.toMicros((double) end), account.used));
        return changes == 0 ? List.of() : steps;
    }

    public Optional<Finding> shortage() {
        int rank = worst();
        Account account = accounts[rank];
        long[] held = account.overdrawn;
        if (held == null) {
            return Optional.empty();
        }
        List<String> largest = IntStream.range(0, held.length)
                .filter(i -> held[i] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -held[i]))
                .map(i -> buffers.get(i).name() + " (" + Size.format(held[i]) + ")")
                .toList();
        List<String> named = largest.subList(0, Math.min(largest.size(), MOST_NAMED));
        String summary = "rank " + rank + " runs out of memory "
                + (account.overdrawnAt == 0 ? "at the start" : "after " + Time.format((double) account.overdrawnAt))
                + ": it needs " + Size.format(account.peak) + " at its peak and has " + Size.format(capacity)
                + "; it then held " + String.join(", ", named)
                + (largest.size() > named.size() ? " and " + (largest.size() - named.size()) + " more" : "");
        return Optional.of(new Finding(
                Status.OUT_OF_MEMORY,
                summary,
                named.stream()
                        .map(buffer -> new Finding.Step("rank " + rank, "holds " + buffer, "", true))
                        .toList()));
    }
}
