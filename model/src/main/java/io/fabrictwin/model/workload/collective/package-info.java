/** NCCL's and RCCL's collectives: what the library would choose, and each algorithm as lanes of ops. */
@NullMarked
package io.fabrictwin.model.workload.collective;

import org.jspecify.annotations.NullMarked;
