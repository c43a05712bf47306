@Internal
@NullMarked
package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
