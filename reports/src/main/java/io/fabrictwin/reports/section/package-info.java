/** Chooses the charts and tables that suit the results, one class for each part of the report. */
@Internal
@NullMarked
package io.fabrictwin.reports.section;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
