/** The search for the best safe policy in a sweep. */
@Internal
@NullMarked
package io.fabrictwin.exec.explore;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
