/** The sync methods as lanes of ops, and the steps that they share. */
@NullMarked
package io.fabrictwin.model.workload.weightsync.methods;

import org.jspecify.annotations.NullMarked;
