@NullMarked
package io.fabrictwin.hardware.numeric;

import org.jspecify.annotations.NullMarked;
