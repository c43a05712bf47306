/** Finds the point of a study that each measured row stands for. */
@NullMarked
package io.fabrictwin.validation.pairing;

import org.jspecify.annotations.NullMarked;
