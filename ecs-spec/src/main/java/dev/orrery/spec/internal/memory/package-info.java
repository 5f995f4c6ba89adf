/** Keeps the worlds of a process within its heap. Not API. */
@NullMarked
package dev.orrery.spec.internal.memory;

import org.jspecify.annotations.NullMarked;
