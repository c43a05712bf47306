@NullMarked
package io.fabrictwin.validation.compare;

import org.jspecify.annotations.NullMarked;
