/** The commands that describe or time the twin itself. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli.about;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
