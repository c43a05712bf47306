/** What engines return and what is stored: rows, findings and telemetry. All of it round-trips through JSON. */
@Internal
@NullMarked
package io.fabrictwin.model.result;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
