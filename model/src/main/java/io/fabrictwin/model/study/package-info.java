/** Studies and profiles: from a YAML tree to points, and from a point to its plan. */
@NullMarked
package io.fabrictwin.model.study;

import org.jspecify.annotations.NullMarked;
