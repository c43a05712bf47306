/** One class for each command, and the options that they share. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
