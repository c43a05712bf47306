package io.fabrictwin.model.library;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.StreamOp;
import java.util.List;

/** One of a rank's streams. What is put on it runs in order, each thing once the one before has ended. */
@Api({"call", "send", "recv", "group", "compute", "ops", "record", "await"})
public final class GpuStream {
    private final int rank;
    private final int index;
    private final List<StreamOp> issued;
    private long events;

    /** @param issued what the rank's host has put on all its streams */
    GpuStream(int rank, int index, List<StreamOp> issued) {
        this.rank = rank;
        this.index = index;
        this.issued = issued;
    }

    /** The call ends on the stream when its buffers are the caller's again. They may be one, as in NCCL. */
    public void call(Call call, Address input, Address output) {
        boolean whole = call.spec().op() != CollectiveOp.SEND_RECV;
        if (whole
                && ((input.isNone() && call.inputBytes(rank) > 0) || (output.isNone() && call.outputBytes(rank) > 0))) {
            throw new BadInputException("rank " + rank + " calls " + call.spec().op() + " with no "
                    + (input.isNone() && call.inputBytes(rank) > 0 ? "input" : "output") + "; give it an address");
        }
        launch(List.of(new StreamOp.Issued(call.spec(), input, output)));
    }

    public void send(Call sendRecv, Address from) {
        group(List.of(sendRecv.send(from)));
    }

    public void recv(Call sendRecv, Address into) {
        group(List.of(sendRecv.recv(into)));
    }

    /** Sends and receives that run at once, as between {@code ncclGroupStart} and {@code ncclGroupEnd}. */
    public void group(List<Call.Half> halves) {
        if (!halves.isEmpty()) {
            launch(halves.stream().map(half -> half.issued).toList());
        }
    }

    private void launch(List<StreamOp.Issued> calls) {
        for (StreamOp.Issued each : calls) {
            if (each.call().groups().groupOf(rank) < 0) {
                throw new BadInputException("rank " + rank + " is not in communicator "
                        + each.call().communicator() + "; issue its calls only on its members");
            }
        }
        issued.add(new StreamOp.Launch(index, calls));
    }

    public void compute(long picoseconds) {
        issued.add(new StreamOp.Compute(index, picoseconds));
    }

    /** Ops of the workload's own, which the stream's lane runs. They cannot join, since the library's lanes do not. */
    public void ops(Script script) {
        issued.add(new StreamOp.Ops(index, script));
    }

    public GpuEvent record() {
        issued.add(new StreamOp.Mark(index));
        return new GpuEvent(index, ++events);
    }

    public void await(GpuEvent event) {
        issued.add(new StreamOp.Await(index, event.stream, event.count));
    }
}
