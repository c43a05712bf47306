package io.fabrictwin.model.plan;

import io.fabrictwin.model.Api;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Disjoint groups of equally many ranks, such as all the tensor-parallel groups of a job. */
@Api({"strided", "of"})
public sealed interface RankGroups {
    int size();

    int count();

    /** The group that has the rank, or -1. */
    int groupOf(int rank);

    /** The rank's index in its group: what NCCL calls its rank in the communicator. */
    int indexOf(int rank);

    int rank(int group, int index);

    /** Divides all the ranks into groups whose members lie {@code stride} apart. */
    static RankGroups strided(int ranks, int size, int stride) {
        if (size < 1 || stride < 1 || ranks % ((long) size * stride) != 0) {
            throw new IllegalArgumentException(
                    ranks + " ranks do not divide into groups of " + size + " with a stride of " + stride);
        }
        return new Strided(ranks, size, stride);
    }

    /** Each group lists its ranks in the communicator's order. */
    static RankGroups of(int[]... groups) {
        return new Listed(groups);
    }

    record Strided(int ranks, int size, int stride) implements RankGroups {
        @Override
        public int count() {
            return ranks / size;
        }

        @Override
        public int groupOf(int rank) {
            return rank < ranks ? rank / (size * stride) * stride + rank % stride : -1;
        }

        @Override
        public int indexOf(int rank) {
            return rank / stride % size;
        }

        @Override
        public int rank(int group, int index) {
            return group / stride * size * stride + group % stride + index * stride;
        }
    }

    final class Listed implements RankGroups {
        private final int[][] groups;

        /** Each rank's place among all the groups' members. */
        private final Map<Integer, Integer> places = new HashMap<>();

        private Listed(int[][] groups) {
            this.groups = Arrays.stream(groups).map(int[]::clone).toArray(int[][]::new);
            if (groups.length == 0 || Arrays.stream(groups).anyMatch(group -> group.length != Math.max(1, size()))) {
                throw new IllegalArgumentException(
                        "a communicator's groups must have equally many ranks, at least one");
            }
            for (int rank : Arrays.stream(groups).flatMapToInt(Arrays::stream).toArray()) {
                if (places.put(rank, places.size()) != null) {
                    throw new IllegalArgumentException("rank " + rank + " is listed twice in one communicator");
                }
            }
        }

        @Override
        public int size() {
            return groups[0].length;
        }

        @Override
        public int count() {
            return groups.length;
        }

        @Override
        public int groupOf(int rank) {
            return Math.floorDiv(places.getOrDefault(rank, -1), size());
        }

        @Override
        public int indexOf(int rank) {
            return places.getOrDefault(rank, -1) % size();
        }

        @Override
        public int rank(int group, int index) {
            return groups[group][index];
        }
    }
}
