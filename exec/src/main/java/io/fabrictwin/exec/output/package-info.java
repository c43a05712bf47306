/** What commands print and write. Users' text stays text, and files appear whole or not at all. */
@Internal
@NullMarked
package io.fabrictwin.exec.output;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
