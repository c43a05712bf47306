/** The rules of posting, with no clock: the simulator adds time to them, the checker choice, and the runner devices. */
@NullMarked
package io.fabrictwin.model.protocol;

import org.jspecify.annotations.NullMarked;
