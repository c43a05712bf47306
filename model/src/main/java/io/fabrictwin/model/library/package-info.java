/** NCCL and RCCL: communicators, calls and streams, lowered to lanes of ops. */
@Internal
@NullMarked
package io.fabrictwin.model.library;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
