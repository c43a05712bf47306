/** What runs say when they are laid side by side, and the sentences that say it. Nothing here knows a workload. */
@Internal
@NullMarked
package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
