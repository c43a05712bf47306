package io.fabrictwin.model.library.topology;

/**
 * One ring through a group: the nodes in turn, and in each the GPUs in one order. Where it alternates, odd nodes run it backwards, so
 * that it leaves one node and enters the next on the same rail.
 */
public final class RingOrder {
    private final int[] members;
    private final int[] positions;

    RingOrder(GroupLayout layout, int index, boolean alternates) {
        members = new int[layout.size()];
        positions = new int[layout.size()];
        int position = 0;
        for (int node = 0; node < layout.nodes(); node++) {
            int[] order = layout.order(node, index);
            for (int i = 0; i < order.length; i++) {
                int member = layout.member(node, order[alternates && node % 2 == 1 ? order.length - 1 - i : i]);
                positions[member] = position;
                members[position++] = member;
            }
        }
    }

    public int positionOf(int member) {
        return positions[member];
    }

    /** Positions wrap round. */
    public int memberAt(int position) {
        return members[position >= 0 && position < members.length ? position : Math.floorMod(position, members.length)];
    }

    public int next(int member) {
        return memberAt(positions[member] + 1);
    }

    public int previous(int member) {
        return memberAt(positions[member] - 1);
    }
}
