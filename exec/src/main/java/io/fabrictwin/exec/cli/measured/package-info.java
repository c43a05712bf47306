/** The commands that read measurements. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
