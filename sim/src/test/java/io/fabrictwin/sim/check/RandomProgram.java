package io.fabrictwin.sim.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A small random program that uses every form of the language. A turn passes from lane to lane and back, each time by
 * another kind of flag, and most hand-offs are right, so that safe programs are common and unsafe ones are nearly safe.
 */
final class RandomProgram {
    private final SplittableRandom random;
    private final List<String> rankOfLane;
    private final List<List<String>> lanes = new ArrayList<>();
    /** Whether two ranks run one lane, each handing off to the other. */
    private final boolean alike;

    private int handOffs;

    private RandomProgram(long seed) {
        random = new SplittableRandom(seed);
        alike = oneIn(4);
        rankOfLane = alike ? List.of("all") : oneIn(4) ? List.of("0", "1", pick("0", "1", "2")) : List.of("0", "1");
        rankOfLane.forEach(rank -> lanes.add(new ArrayList<>()));
        int holder = 0;
        for (int left = random.nextInt(1, 3); left > 0; left--) {
            int next = alike ? 0 : (holder + random.nextInt(1, lanes.size())) % lanes.size();
            handOff(holder, next);
            holder = next;
        }
        if (holder != 0 && !oneIn(4)) {
            handOff(holder, 0);
        }
        List<String> damaged = lanes.get(random.nextInt(lanes.size()));
        if (damaged.size() > 1 && oneIn(4)) {
            int first = random.nextInt(damaged.size() - 1);
            Collections.swap(damaged, first, first + 1);
        }
    }

    static String yaml(long seed) {
        return new RandomProgram(seed).text();
    }

    private String text() {
        String entries = IntStream.range(0, lanes.size())
                .mapToObj(lane -> "    - rank: " + rankOfLane.get(lane)
                        + "\n      ops:\n        - for: {k: turns}\n          do:\n"
                        + "            - compute: k * 1us\n"
                        + lanes.get(lane).stream()
                                .map(op -> "            - " + op + "\n")
                                .collect(Collectors.joining()))
                .collect(Collectors.joining());
        return """
                cluster:
                  profile: %s
                  nodes: 1
                  gpus_per_node: %d
                  nic: {delivery: %s, visibility: %s, max_write: %s}
                policy: {posting: %s}
                workload:
                  kind: program
                  params: {turns: %d, sets: %d}
                  buffers: {x: {each: 16, shape: [sets]}, line: {each: 16, shape: [sets]}, src: 16}
                  signals: {s: {shape: [3, sets], bits: %d}}
                  lanes:
                """.formatted(
                                pick("p5en-efa", "mi355x-pollara"),
                                alike ? 2 : 3,
                                pick("in-order", "any-order"),
                                pick("on-completion", "on-completion", "after-flush"),
                                pick("8", "1GiB", "1GiB", "1GiB"),
                                pick("proxy", "gpu-direct"),
                                pick(1, 2, 2, 3),
                                pick(1, 1, 2),
                                pick(1, 2, 64, 64))
                + entries;
    }

    private void handOff(int from, int to) {
        String peer = alike ? "next" : rankOfLane.get(to);
        String signal = "signal: \"s[%d, k %% sets]\"".formatted(oneIn(8) ? 0 : handOffs);
        handOffs++;
        List<String> sender = lanes.get(from);
        List<String> receiver = lanes.get(to);
        String owner = pick(peer, peer, alike ? "self" : rankOfLane.get(from));
        boolean flushed = false;
        if (oneIn(4)) {
            sender.add("put: {to: %s, from: src, into: \"x[k %% sets]\"%s}".formatted(peer, relaxed()));
            flushed = !oneIn(4);
            sender.add(
                    flushed
                            ? pick("flush", "flush", "get: {at: %s, from: src, into: src}".formatted(peer))
                            : "compute: 0");
        } else if (!oneIn(4)) {
            sender.add(access(owner));
        }
        maybeFence(sender, false);
        String value = pick("1", "k + 1", "k + 1");
        switch (random.nextInt(5)) {
            case 0 -> {
                sender.add(
                        oneIn(2)
                                ? "notify: {to: %s, %s%s}".formatted(peer, signal, relaxed())
                                : "put: {to: %s, %s%s}".formatted(peer, signal, relaxed()));
                receiver.add("wait: {%s%s%s}"
                        .formatted(signal, pick("", ", exact: true", ", at_least: k / sets + 1"), relaxed()));
            }
            case 1, 2 -> {
                sender.add("%s: {to: %s, %s, value: %s%s}"
                        .formatted(pick("set", "set", "put"), peer, signal, value, relaxed()));
                receiver.add("wait: {%s, %s: %s%s}".formatted(signal, pick("equals", "at_least"), value, relaxed()));
                if (value.equals("1") != oneIn(5)) {
                    receiver.add("set: {%s, value: 0%s}".formatted(signal, relaxed()));
                }
            }
            default -> tagged(sender, receiver, peer, value, signal);
        }
        if (oneIn(10)) {
            receiver.add("wait: {signal: \"s[%d, 0]\", equals: 0%s}".formatted(random.nextInt(3), relaxed()));
        }
        maybeFence(receiver, flushed);
        String place = !alike ? owner : owner.equals("next") ? "self" : "next";
        if (!oneIn(4)) {
            receiver.add(
                    oneIn(5) ? "{if: k == 0 or not turns > 2, then: [{%s}]}".formatted(access(place)) : access(place));
        }
    }

    private void tagged(List<String> sender, List<String> receiver, String peer, String tag, String signal) {
        String line = "\"line[k % sets]\"";
        sender.add(
                oneIn(2)
                        ? "write: {buffer: %s, at: %s, tag: %s}".formatted(line, peer, tag)
                        : "put: {to: %s, from: src, into: %s, tag: %s%s%s}"
                                .formatted(peer, line, tag, pick("", "", ", counter: c", ", " + signal), relaxed()));
        receiver.add("poll: {buffer: %s, tag: %s%s%s}".formatted(line, tag, oneIn(6) ? ", bytes: 8" : "", relaxed()));
        if (tag.equals("1") != oneIn(5)) {
            receiver.add("write: " + line);
        }
    }

    private String access(String rank) {
        return "%s: {buffer: \"x[k %% sets]\", at: %s%s}"
                .formatted(pick("read", "write"), rank, oneIn(5) ? ", bytes: 8" : "");
    }

    private void maybeFence(List<String> lane, boolean nic) {
        if (oneIn(nic ? 2 : 3)) {
            lane.add(nic ? "fence: {nic: true}" : "fence: {}");
        }
    }

    private String relaxed() {
        return oneIn(5) ? ", relaxed: true" : "";
    }

    private boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
