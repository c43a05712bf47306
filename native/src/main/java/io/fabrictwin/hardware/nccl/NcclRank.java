package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bootstrap.RankAgent;
import io.fabrictwin.hardware.bootstrap.RankService;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A rank of the transports nccl and rccl. It keeps a {@link NcclWorker} for each set of variables that the lead names. */
public final class NcclRank implements RankService {
    private enum Order {
        DEVICES,
        START,
        CALL,
        LOG
    }

    private final Map<Long, NcclWorker> workers = new ConcurrentHashMap<>();
    private final AtomicLong ticks = new AtomicLong();
    private volatile Optional<NcclWorker> busy = Optional.empty();
    private volatile boolean stopped;

    public static void main(String[] args) {
        RankAgent.serveParent(new NcclRank());
    }

    /** The answer lists the GPUs that the rank sees. */
    static Request devices(CollectiveLibrary library) {
        return begin(Order.DEVICES).word(library.ordinal());
    }

    /** Starts a worker, and ends all others but {@code kept}. */
    static Request start(
            CollectiveLibrary library, long worker, long[] kept, Map<String, String> variables, boolean logs) {
        Request order = begin(Order.START).word(library.ordinal()).word(worker).words(kept);
        return order.list(
                        variables.entrySet(), each -> order.text(each.getKey()).text(each.getValue()))
                .flag(logs);
    }

    /** Calls an entry once for each of the arguments. The answer is whether all returned, then each one's reply. */
    static Request call(long worker, String entry, List<Request> arguments) {
        Request order = begin(Order.CALL).word(worker).text(entry);
        return order.list(arguments, each -> order.words(each.toArray()));
    }

    /** The answer lists the lines that name a choice, from the oldest on. */
    static Request log(long worker) {
        return begin(Order.LOG).word(worker);
    }

    private static Request begin(Order order) {
        return new Request().word(order.ordinal());
    }

    @Override
    public Request serve(Reply order) {
        Request answer = new Request();
        return switch (Order.values()[order.integer()]) {
            case DEVICES ->
                answer.append(CollectiveLibrary.values()[order.integer()]
                        .backEnd()
                        .load()
                        .call("gpu_devices", new Request())
                        .rest());
            case START -> start(order);
            case CALL -> call(workerOf(order), order.text(), order.list(Reply::words));
            case LOG ->
                answer.list(
                        workerOf(order).log().stream()
                                .filter(LibraryChoice::isIn)
                                .toList(),
                        answer::text);
        };
    }

    private NcclWorker workerOf(Reply order) {
        return Objects.requireNonNull(workers.get(order.word()));
    }

    private Request start(Reply order) {
        CollectiveLibrary library = CollectiveLibrary.values()[order.integer()];
        long id = order.word();
        List<Long> kept = LongStream.of(order.words()).boxed().toList();
        List.copyOf(workers.keySet()).stream()
                .filter(other -> !kept.contains(other))
                .forEach(other -> Objects.requireNonNull(workers.remove(other)).close());
        Map<String, String> variables = order.list(each -> Map.entry(each.text(), each.text())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        try {
            workers.put(id, new NcclWorker(library.backEnd(), variables, order.flag()));
        } catch (IOException | IllegalArgumentException e) {
            throw new HostException("cannot start a process for the library with " + variables + ": " + e, e);
        }
        return new Request();
    }

    private Request call(NcclWorker worker, String entry, List<long[]> arguments) {
        stopped = false;
        busy = Optional.of(worker);
        Request replies = new Request();
        try {
            replies.list(arguments, words -> {
                replies.words(worker.call(entry, words).rest());
                ticks.incrementAndGet();
            });
            return new Request().flag(true).append(replies.toArray());
        } catch (HostException e) {
            if (stopped) {
                return new Request().flag(false);
            }
            throw e;
        } finally {
            busy = Optional.empty();
        }
    }

    @Override
    public void linger() {
        // The library's own threads serve its peers.
    }

    @Override
    public long ticks() {
        return ticks.get();
    }

    @Override
    public void stop() {
        stopped = true;
        busy.ifPresent(NcclWorker::close);
    }
}
