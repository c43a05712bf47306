package io.fabrictwin.model.library.topology;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * One of the double binary trees over a group's nodes, with a chain inside each node. A node that is inside one tree is a
 * leaf of the other.
 *
 * @param chains the places that take part in each node, the head first
 */
public record BinaryTree(GroupLayout layout, IntFunction<int[]> chains, boolean second) {
    /** The chains follow a ring's order, so each tree's heads use other NICs. */
    public static BinaryTree chained(GroupLayout layout, int ring, boolean second) {
        return new BinaryTree(layout, node -> layout.order(node, ring), second);
    }

    /** Only the GPUs in one place of each node, as NVLSTree joins them. */
    public static BinaryTree ofHeads(GroupLayout layout, int place, boolean second) {
        return new BinaryTree(layout, node -> new int[] {place}, second);
    }

    /** The member's parent, or nothing for the root. */
    public int[] parent(int member) {
        int node = layout.nodeOf(member);
        int[] chain = chains.apply(node);
        int link = link(chain, member);
        int index = index(node);
        if (link != 0 || index == 0) {
            return link > 0 ? new int[] {layout.member(node, chain[link - 1])} : new int[0];
        }
        int bit = Integer.lowestOneBit(index);
        int up = (index ^ bit) | (bit << 1);
        return new int[] {head(up < layout.nodes() ? up : index ^ bit)};
    }

    /** A child in the member's own node comes last. */
    public int[] children(int member) {
        int node = layout.nodeOf(member);
        int[] chain = chains.apply(node);
        int link = link(chain, member);
        int[] children = new int[3];
        int count = 0;
        if (link == 0) {
            int index = index(node);
            int bit = index == 0 ? Integer.highestOneBit(layout.nodes() - 1) : Integer.lowestOneBit(index) / 2;
            if (index > 0 && bit > 0) {
                children[count++] = head(index - bit);
            }
            while (bit > 0 && index + bit >= layout.nodes()) {
                bit /= 2;
            }
            if (bit > 0) {
                children[count++] = head(index + bit);
            }
        }
        if (link >= 0 && link + 1 < chain.length) {
            children[count++] = layout.member(node, chain[link + 1]);
        }
        return Arrays.copyOf(children, count);
    }

    private int link(int[] chain, int member) {
        int link = chain.length - 1;
        while (link >= 0 && chain[link] != layout.placeOf(member)) {
            link--;
        }
        return link;
    }

    /** The second tree mirrors the first or, over an odd count of nodes, shifts it by one. */
    private int index(int node) {
        int nodes = layout.nodes();
        return !second ? node : nodes % 2 == 0 ? nodes - 1 - node : (node + nodes - 1) % nodes;
    }

    private int head(int index) {
        int nodes = layout.nodes();
        int node = !second ? index : nodes % 2 == 0 ? nodes - 1 - index : (index + 1) % nodes;
        return layout.member(node, chains.apply(node)[0]);
    }
}
