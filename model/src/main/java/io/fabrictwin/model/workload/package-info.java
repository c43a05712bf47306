/** How a workload becomes a plan. Each kind of workload has a package below this one. */
@Internal
@NullMarked
package io.fabrictwin.model.workload;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
