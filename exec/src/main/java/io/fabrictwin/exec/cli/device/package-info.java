/** The commands that use this host's NICs and GPUs. */
@Internal
@NullMarked
package io.fabrictwin.exec.cli.device;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
