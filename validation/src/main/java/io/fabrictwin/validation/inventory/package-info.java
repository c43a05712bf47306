/** Makes a profile of a user's cluster from the library's topology files and debug logs. */
@NullMarked
package io.fabrictwin.validation.inventory;

import org.jspecify.annotations.NullMarked;
