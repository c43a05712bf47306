/** The entry point of the command line. */
@Internal
@NullMarked
package io.fabrictwin.exec;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
