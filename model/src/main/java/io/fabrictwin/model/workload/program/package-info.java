/** The {@code program} workload: a protocol that a user writes in the study itself. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
