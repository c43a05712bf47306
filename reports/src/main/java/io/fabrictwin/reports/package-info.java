/** Charts and the report. {@link io.fabrictwin.reports.Report} is the way in. */
@NullMarked
package io.fabrictwin.reports;

import org.jspecify.annotations.NullMarked;
