package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.Request;
import java.util.List;

/** What the lead asks of a {@link NativeRank}, in this order for each plan. */
public final class Orders {
    enum Step {
        OPEN,
        MEET,
        MEASURE,
        CLOSE
    }

    private Orders() {}

    /** Allocates memory and creates queue pairs. The answer is an {@link Opened}. */
    public static Request open(DeviceSettings settings, long[] program) {
        return settings.write(begin(Step.OPEN)).words(program);
    }

    /** @param cards each neighbour's memory card, then the card of each link's far end */
    public static Request meet(List<long[]> cards) {
        Request all = new Request();
        cards.forEach(all::words);
        return begin(Step.MEET).words(all.toArray());
    }

    /**
     * The answer is the executor's report.
     *
     * @param spins how many idle passes go by between two yields of the executor's core
     */
    public static Request measure(int spins, int warmUps, int runs) {
        return begin(Step.MEASURE).words(new long[] {spins, warmUps, runs});
    }

    /** Releases everything. The answer is a list of {@link PortCounter}. */
    public static Request close() {
        return begin(Step.CLOSE);
    }

    private static Request begin(Step step) {
        return new Request().word(step.ordinal());
    }
}
