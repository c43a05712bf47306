/** Builds a profile from what a cluster says of itself: its topology file and its logs. */
@Internal
@NullMarked
package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
