/** The desktop window. Swing's thread only shows things; studies are compiled and run on others. */
@Internal
@NullMarked
package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
