/** What engines return and what is stored: rows, findings and telemetry. All of it round-trips through JSON. */
@NullMarked
package io.fabrictwin.model.result;

import org.jspecify.annotations.NullMarked;
