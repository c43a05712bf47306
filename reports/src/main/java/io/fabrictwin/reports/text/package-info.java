/** Numbers and lists as a reader wants them. */
@Internal
@NullMarked
package io.fabrictwin.reports.text;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
