/** A report's content, apart from its format, and the writers of each format. */
@NullMarked
package io.fabrictwin.reports.document;

import org.jspecify.annotations.NullMarked;
