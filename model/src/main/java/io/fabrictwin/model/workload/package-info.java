/** How a workload becomes a plan. Each kind of workload has a package below this one. */
@NullMarked
package io.fabrictwin.model.workload;

import org.jspecify.annotations.NullMarked;
