/** The workloads of NIC benchmarks: perftest, fabtests and OSU. */
@NullMarked
package io.fabrictwin.model.workload.stream;

import org.jspecify.annotations.NullMarked;
