/** What this host has, read from sysfs and procfs: NICs, GPUs, cores and memory, and which are near each other. */
@Internal
@NullMarked
package io.fabrictwin.hardware.host;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
