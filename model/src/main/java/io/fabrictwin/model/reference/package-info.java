/** What is generated from the catalog of keys: the JSON Schemas and the reference page. */
@NullMarked
package io.fabrictwin.model.reference;

import org.jspecify.annotations.NullMarked;
