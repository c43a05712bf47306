/** The workloads of NIC benchmarks: perftest, fabtests and OSU. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.stream;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
