/** Hardware mode as a user drives it: a whole study's measurements, their forecast, and the host's check-up. */
@NullMarked
package io.fabrictwin.exec.run;

import org.jspecify.annotations.NullMarked;
