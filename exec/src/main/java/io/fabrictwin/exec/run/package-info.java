/** Hardware mode as a user drives it: a whole study's measurements, their forecast, and the host's check-up. */
@Internal
@NullMarked
package io.fabrictwin.exec.run;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
