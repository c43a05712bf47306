@NullMarked
package io.fabrictwin.validation.fit;

import org.jspecify.annotations.NullMarked;
