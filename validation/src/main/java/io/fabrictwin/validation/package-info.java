@NullMarked
package io.fabrictwin.validation;

import org.jspecify.annotations.NullMarked;
