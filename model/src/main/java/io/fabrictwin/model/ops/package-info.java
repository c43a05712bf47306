/** The closed set of operations that every workload is made of and every engine executes. */
@NullMarked
package io.fabrictwin.model.ops;

import org.jspecify.annotations.NullMarked;
