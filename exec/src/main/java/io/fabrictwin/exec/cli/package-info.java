/** The terminal and the options that the commands share. The commands are in the packages below. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
