@NullMarked
package io.fabrictwin.sim;

import org.jspecify.annotations.NullMarked;
