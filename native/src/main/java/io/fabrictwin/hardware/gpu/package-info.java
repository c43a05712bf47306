@NullMarked
package io.fabrictwin.hardware.gpu;

import org.jspecify.annotations.NullMarked;
