/** The {@code program} workload: a protocol that a user writes in the study itself. */
@NullMarked
package io.fabrictwin.model.workload.program;

import org.jspecify.annotations.NullMarked;
