/** The cluster as immutable data, and the shared resources that a transfer crosses. */
@NullMarked
package io.fabrictwin.model.hardware;

import org.jspecify.annotations.NullMarked;
