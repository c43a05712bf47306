package io.fabrictwin.sim.memory;

import org.jspecify.annotations.Nullable;

/**
 * The open accesses to one buffer: a treap by first byte, in which each node knows how far its subtree reaches. An access
 * enters it only when somebody searches, and waits in a list until then. Most are closed before anybody does.
 */
final class AccessTree {
    private @Nullable Access root;

    /** Linked both ways through {@code left} and {@code right}. */
    private @Nullable Access unsorted;

    private long added;

    /** Bounds on the bytes of all that was added since it was last empty. Most accesses lie outside them. */
    private long low = Long.MAX_VALUE;

    private long high;

    @Nullable
    Access any() {
        return root == null ? unsorted : root;
    }

    void add(Access access) {
        access.tree = this;
        access.sorted = false;
        access.right = unsorted;
        if (unsorted != null) {
            unsorted.left = access;
        }
        unsorted = access;
        low = Math.min(low, access.start);
        high = Math.max(high, access.end);
    }

    void remove(Access access) {
        access.tree = null;
        if (access.sorted) {
            root = delete(root, access);
        } else {
            if (access.right != null) {
                access.right.left = access.left;
            }
            if (access.left == null) {
                unsorted = access.right;
            } else {
                access.left.right = access.right;
            }
        }
        access.left = null;
        access.right = null;
        if (root == null && unsorted == null) {
            low = Long.MAX_VALUE;
            high = 0;
        }
    }

    private void sort() {
        for (Access access = unsorted; access != null; access = unsorted) {
            unsorted = access.right;
            access.left = null;
            access.right = null;
            access.sorted = true;
            access.serial = ++added;
            long mixed = added * 0x9E3779B97F4A7C15L;
            access.priority = (int) ((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L >>> 32);
            access.reach = access.end;
            root = insert(root, access);
        }
    }

    boolean mayHold(long start, long end) {
        return start < high && low < end;
    }

    /** An open access that shares a byte with this one and is not ordered with it. */
    @Nullable
    Access collision(Access access) {
        if (!mayHold(access.start, access.end)) {
            return null;
        }
        sort();
        return search(root, access);
    }

    private static @Nullable Access search(@Nullable Access top, Access access) {
        for (Access node = top; node != null && node.reach > access.start; node = node.right) {
            Access found = search(node.left, access);
            if (found != null || node.start >= access.end) {
                return found;
            }
            if (node.order != access.order && node.overlaps(access)) {
                return node;
            }
        }
        return null;
    }

    private static boolean precedes(Access a, Access b) {
        return a.start < b.start || (a.start == b.start && a.serial < b.serial);
    }

    private static Access insert(@Nullable Access node, Access access) {
        if (node == null) {
            return access;
        }
        if (precedes(access, node)) {
            Access child = insert(node.left, access);
            if (child.priority > node.priority) {
                node.left = child.right;
                child.right = updated(node);
                return updated(child);
            }
            node.left = child;
        } else {
            Access child = insert(node.right, access);
            if (child.priority > node.priority) {
                node.right = child.left;
                child.left = updated(node);
                return updated(child);
            }
            node.right = child;
        }
        node.reach = Math.max(node.reach, access.end);
        return node;
    }

    private static @Nullable Access delete(@Nullable Access node, Access access) {
        if (node == null || node == access) {
            return merge(access.left, access.right);
        }
        if (precedes(access, node)) {
            node.left = delete(node.left, access);
        } else {
            node.right = delete(node.right, access);
        }
        return updated(node);
    }

    private static @Nullable Access merge(@Nullable Access low, @Nullable Access high) {
        if (low == null || high == null) {
            return low == null ? high : low;
        }
        if (low.priority > high.priority) {
            low.right = merge(low.right, high);
            return updated(low);
        }
        high.left = merge(low, high.left);
        return updated(high);
    }

    private static Access updated(Access node) {
        long reach = node.left == null ? node.end : Math.max(node.end, node.left.reach);
        node.reach = node.right == null ? reach : Math.max(reach, node.right.reach);
        return node;
    }
}
