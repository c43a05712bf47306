/** The entry point of the command line. */
@NullMarked
package io.fabrictwin.exec;

import org.jspecify.annotations.NullMarked;
