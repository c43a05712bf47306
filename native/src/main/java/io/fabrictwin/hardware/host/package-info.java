/** What this host has, read from sysfs and procfs: NICs, GPUs, cores and memory, and which are near each other. */
@NullMarked
package io.fabrictwin.hardware.host;

import org.jspecify.annotations.NullMarked;
