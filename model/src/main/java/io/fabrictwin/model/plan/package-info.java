/** The plan that a study compiles to, and that all three engines take. */
@NullMarked
package io.fabrictwin.model.plan;

import org.jspecify.annotations.NullMarked;
