/** What runs say when they are laid side by side, and the sentences that say it. Nothing here knows a workload. */
@NullMarked
package io.fabrictwin.reports.analysis;

import org.jspecify.annotations.NullMarked;
