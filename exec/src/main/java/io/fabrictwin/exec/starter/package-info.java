/** The studies that {@code init} writes. */
@NullMarked
package io.fabrictwin.exec.starter;

import org.jspecify.annotations.NullMarked;
