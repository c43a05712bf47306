/** The engine behind the transports nccl and rccl, which issue a plan's calls to the installed library. */
@Internal
@NullMarked
package io.fabrictwin.hardware.nccl;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
