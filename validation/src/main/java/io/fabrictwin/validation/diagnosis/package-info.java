/** Why a run became slower: single causes, each simulated and fitted to the change. */
@Internal
@NullMarked
package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
