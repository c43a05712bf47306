/** Studies and profiles: from a YAML tree to points, and from a point to its plan. */
@Internal
@NullMarked
package io.fabrictwin.model.study;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
