/** Chooses the charts and tables that suit the results, one class for each part of the report. */
@NullMarked
package io.fabrictwin.reports.section;

import org.jspecify.annotations.NullMarked;
