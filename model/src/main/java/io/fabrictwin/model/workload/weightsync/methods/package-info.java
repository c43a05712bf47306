/** The sync methods as lanes of ops, and the steps that they share. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
