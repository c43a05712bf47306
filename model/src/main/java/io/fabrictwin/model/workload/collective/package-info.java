/** NCCL's and RCCL's collectives: what the library would choose, and each algorithm as lanes of ops. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
