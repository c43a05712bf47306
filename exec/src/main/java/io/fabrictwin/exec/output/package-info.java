/** What commands print and write. Users' text stays text, and files appear whole or not at all. */
@NullMarked
package io.fabrictwin.exec.output;

import org.jspecify.annotations.NullMarked;
