/** `doctor` under a launcher: every host, every rail, and the file for a bug report. */
@Internal
@NullMarked
package io.fabrictwin.exec.doctor;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
