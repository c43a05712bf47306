/** One class for each command, and the options that they share. */
@NullMarked
package io.fabrictwin.exec.cli;

import org.jspecify.annotations.NullMarked;
