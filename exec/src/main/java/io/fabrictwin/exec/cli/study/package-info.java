/** The commands that work on a study, or on its results. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli.study;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
