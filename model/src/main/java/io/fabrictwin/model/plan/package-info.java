/** The plan that a study compiles to, and that all three engines take. */
@Internal
@NullMarked
package io.fabrictwin.model.plan;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
