package io.fabrictwin.model.library.topology;

/**
 * One ring through a group: the nodes in turn, and in each the GPUs in one order. Where it alternates, odd nodes run it backwards, so
 * that it leaves one node and enters the next on the same rail. An odd count of nodes would end on the wrong rail, so the
 * last two meet on a third. That needs three GPUs a node, and is not done on a mesh, where it would overload one link.
 */
public final class RingOrder {
    private final int[] members;
    private final int[] positions;

    RingOrder(GroupLayout layout, int index, boolean alternates) {
        members = new int[layout.size()];
        positions = new int[layout.size()];
        boolean detours = alternates
                && layout.nodes() > 1
                && layout.nodes() % 2 == 1
                && layout.isEven()
                && layout.gpus(0) >= 3
                && !layout.shape().cluster().interconnect().kind().isPairwise();
        int position = 0;
        for (int node = 0; node < layout.nodes(); node++) {
            int[] order = layout.order(node, index);
            for (int i = 0; i < order.length; i++) {
                int turn = alternates && node % 2 == 1 ? order.length - 1 - i : i;
                if (detours && node == layout.nodes() - 2) {
                    // ..., 3, 2, 0, 1
                    turn = turn < 2 ? 1 - turn : turn;
                } else if (detours && node == layout.nodes() - 1) {
                    // 1, 2, 3, ..., 0
                    turn = (turn + 1) % order.length;
                }
                int member = layout.member(node, order[turn]);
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
