/** Charts and the report. {@link io.fabrictwin.reports.Report} is the way in. */
@Internal
@NullMarked
package io.fabrictwin.reports;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
