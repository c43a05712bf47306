/** What every module shares: the two kinds of error, the limits and the version. */
@Internal
@NullMarked
package io.fabrictwin.model;

import org.jspecify.annotations.NullMarked;
