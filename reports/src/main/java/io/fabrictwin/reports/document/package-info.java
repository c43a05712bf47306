/** A report's content, apart from its format, and the writers of each format. */
@Internal
@NullMarked
package io.fabrictwin.reports.document;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
