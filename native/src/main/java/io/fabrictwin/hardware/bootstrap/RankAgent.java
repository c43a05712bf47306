package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A member's side of the meeting: it greets the lead, passes orders to its service, and beats while that works. */
public final class RankAgent {
    private static final Duration TO_STOP = Duration.ofSeconds(3);

    private final Meeting meeting;
    private final RankProcess self;
    private final RankService service;
    private final Patience patience = new Patience();
    private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> Daemons.of("rank", task));
    private final AtomicInteger unanswered = new AtomicInteger();
    private Optional<Meeting.Pulse> pulse = Optional.empty();
    private long pulseChanged;
    private long checked;
    private long order;
    private boolean welcomed;

    public RankAgent(Path folder, int index, String digest, RankService service) {
        this.meeting = new Meeting(folder);
        this.self = RankProcess.self(index, digest);
        this.service = service;
    }

    /**
     * Serves until the lead ends the run.
     *
     * @throws HostException with the cause, if the run failed or the lead died
     */
    public void attend() {
        try {
            String failure = serve();
            finishWork();
            tell(Letter.Kind.BYE, order, new Request());
            if (!failure.isEmpty()) {
                throw new HostException(failure);
            }
        } finally {
            finishWork();
        }
    }

    private String serve() {
        for (checkLead(); ; patience.pause()) {
            for (Letter letter : letters()) {
                welcomed = true;
                patience.hurry();
                if (letter.kind() == Letter.Kind.END) {
                    return letter.body().text();
                }
                if (letter.kind() == Letter.Kind.ORDER) {
                    begin(letter);
                } else {
                    service.stop();
                }
            }
            if (patience.passed(Patience.BEAT, checked) || pulse.isEmpty()) {
                checked = patience.now();
                checkLead();
                if (unanswered.get() > 0) {
                    tell(Letter.Kind.BEAT, order, new Request().word(service.ticks()));
                }
            }
        }
    }

    private List<Letter> letters() {
        try {
            return meeting.take(self.mailbox());
        } catch (IOException e) {
            return List.of(); // The lead has yet to come, or has gone: its pulse tells which.
        }
    }

    private void begin(Letter letter) {
        order = letter.order();
        unanswered.incrementAndGet();
        worker.execute(() -> {
            try {
                tell(Letter.Kind.DONE, letter.order(), service.serve(letter.body()));
            } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
                tell(
                        Letter.Kind.FAILED,
                        letter.order(),
                        new Request().text(e instanceof HostException ? String.valueOf(e.getMessage()) : e.toString()));
            }
            unanswered.decrementAndGet();
            service.linger();
        });
    }

    /** Until it is welcomed, the pulse may be a killed job's, so each new lead is greeted. */
    private void checkLead() {
        Optional<Meeting.Pulse> latest = meeting.pulse();
        if (latest.isPresent() && !latest.equals(pulse)) {
            if (!welcomed && !latest.map(Meeting.Pulse::lead).equals(pulse.map(Meeting.Pulse::lead))) {
                greet();
            }
            pulse = latest;
            pulseChanged = patience.now();
        }
        if (welcomed && (pulse.orElseThrow().lead().isGone() || patience.passed(Patience.SILENCE, pulseChanged))) {
            throw new HostException(
                    "the lead (" + pulse.orElseThrow().lead() + ") has died; run the same command again to resume");
        }
        if (patience.passed(Patience.TO_JOIN, pulseChanged)) {
            throw new HostException("rank 0 never came to " + meeting.folder()
                    + "; give every rank the same --out, on a shared file system");
        }
    }

    private void greet() {
        try {
            meeting.addMailbox(self.mailbox());
        } catch (IOException e) {
            return; // A new lead is clearing the folder, and will be greeted in its turn.
        }
        tell(Letter.Kind.HELLO, 0, self.write());
    }

    private void tell(Letter.Kind kind, long number, Request body) {
        try {
            meeting.send(Meeting.LEAD, new Letter(kind, self.index(), number, body));
        } catch (IOException e) {
            // The lead takes the silence for a failure, and ends the run.
        }
    }

    /** A thread that is stuck inside a provider is left to the process's exit. */
    private synchronized void finishWork() {
        if (worker.isShutdown()) {
            return;
        }
        service.stop();
        worker.shutdown();
        try {
            worker.awaitTermination(TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        self.identity().removeEndpoints();
    }

    /** For a rank that the lead started itself: its input ends only when the lead dies, and then so does it. */
    public void dieWithParent() {
        Daemons.of("parent", () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        // A broken pipe means the same.
                    }
                    die();
                })
                .start();
    }

    /** The work ends first, or it could open an endpoint after the others have been removed. */
    private synchronized void die() {
        try {
            finishWork();
            meeting.remove();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
