/** The closed set of operations that every workload is made of and every engine executes. */
@Internal
@NullMarked
package io.fabrictwin.model.ops;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
