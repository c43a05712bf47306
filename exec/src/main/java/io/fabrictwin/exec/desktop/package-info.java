/** The desktop window. Swing's thread only shows things; studies are compiled and run on others. */
@NullMarked
package io.fabrictwin.exec.desktop;

import org.jspecify.annotations.NullMarked;
