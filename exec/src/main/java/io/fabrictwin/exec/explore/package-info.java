/** The search for the best safe policy in a sweep. */
@NullMarked
package io.fabrictwin.exec.explore;

import org.jspecify.annotations.NullMarked;
