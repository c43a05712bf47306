/** Numbers and lists as a reader wants them. */
@NullMarked
package io.fabrictwin.reports.text;

import org.jspecify.annotations.NullMarked;
