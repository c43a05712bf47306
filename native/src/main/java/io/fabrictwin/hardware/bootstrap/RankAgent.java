package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A rank's side of the bootstrap: it joins the lead, runs each order on one worker thread, and reports progress. */
public final class RankAgent {
    /** The index of a rank that the lead has started. */
    public static final String INDEX = "TWIN_RANK";

    static final Duration REPORT_INTERVAL = Duration.ofMillis(250);

    private static final Duration TO_STOP = Duration.ofSeconds(3);
    /** Longer than a rank is allowed, since the lead holds whole plans and may pause to collect garbage. */
    private static final Duration LEADS_SILENCE = Duration.ofSeconds(60);

    private final RankProcess self;
    private final RankService service;
    private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> Daemons.of("rank", task));
    private final AtomicInteger unanswered = new AtomicInteger();
    /** The order that the worker began last. */
    private volatile long working;

    public RankAgent(int index, String digest, RankService service) {
        this.self = RankProcess.self(index, digest);
        this.service = service;
    }

    /** The whole life of a rank that {@link RankGroup#start} began. */
    public static void serveParent(RankService service) {
        int status = 0;
        try {
            new RankAgent(Integer.parseInt(System.getenv(INDEX)), "", service).attend(Bootstrap.inherited());
        } catch (HostException e) {
            System.err.println(e.getMessage());
            status = 1;
        }
        // A library's own clean-up could wait for a thread that is stuck in it.
        Runtime.getRuntime().halt(status);
    }

    /**
     * Serves until the lead ends the run.
     *
     * @throws HostException with the cause, if the run failed or the lead died
     */
    public void attend(Bootstrap bootstrap) {
        try (RankSocket lead = bootstrap.connect()) {
            String failure = serve(lead);
            finishWork();
            if (!failure.isEmpty()) {
                throw new HostException(failure);
            }
        }
    }

    private String serve(RankSocket lead) {
        lead.allowSilence(LEADS_SILENCE);
        lead.send(new Message(Message.Kind.HELLO, 0, self.write()));
        Daemons.start("progress", () -> reportProgress(lead));
        try {
            while (true) {
                Message message = lead.receive();
                switch (message.kind()) {
                    case END -> {
                        return message.body().text();
                    }
                    case ORDER -> begin(message, lead);
                    default -> service.stop();
                }
            }
        } catch (IOException e) {
            return "rank 0, which leads, " + lead.fate(e) + "; run the same command again to resume";
        }
    }

    private void begin(Message order, RankSocket lead) {
        unanswered.incrementAndGet();
        worker.execute(() -> {
            working = order.order();
            try {
                lead.send(new Message(Message.Kind.DONE, order.order(), service.serve(order.body())));
            } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
                String cause = e instanceof HostException ? String.valueOf(e.getMessage()) : e.toString();
                lead.send(new Message(Message.Kind.FAILED, order.order(), new Request().text(cause)));
            }
            unanswered.decrementAndGet();
            service.linger();
        });
    }

    private void reportProgress(RankSocket lead) {
        while (!worker.isShutdown()) {
            LockSupport.parkNanos(REPORT_INTERVAL.toNanos());
            if (unanswered.get() > 0) {
                lead.send(new Message(Message.Kind.PROGRESS, working, new Request().word(service.ticks())));
            }
        }
    }

    /**
     * The work ends first, or it could open an endpoint after the others have been removed. A thread that is stuck
     * inside a library is left to the process's exit.
     */
    private void finishWork() {
        service.stop();
        worker.shutdown();
        try {
            worker.awaitTermination(TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        self.identity().removeEndpoints();
    }
}
