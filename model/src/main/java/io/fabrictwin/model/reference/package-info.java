/** What is generated from the catalog of keys: the JSON Schemas and the reference page. */
@Internal
@NullMarked
package io.fabrictwin.model.reference;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
