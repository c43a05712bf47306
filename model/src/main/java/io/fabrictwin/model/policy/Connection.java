package io.fabrictwin.model.policy;

import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Transport;

/**
 * A GIN context or a NET channel as a library connects it. Each of its queue pairs becomes a context of the plan.
 *
 * @param nicSlot which of the rank's NICs it uses; slots wrap round
 * @param queuePairs to each peer
 * @param pointToPoint whether it serves send and receive, which one uDMA policy treats apart
 */
public record Connection(
        String name,
        Context.Role role,
        int channelId,
        int nicSlot,
        int queuePairs,
        boolean pointToPoint,
        Transport transport,
        Peers peers) {}
