@NullMarked
package io.fabrictwin.model.workload.custom;

import org.jspecify.annotations.NullMarked;
