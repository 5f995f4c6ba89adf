/** Runs one world spec over a grid of resource values and seeds. Not API. */
@NullMarked
package dev.orrery.service.internal.sweeps;

import org.jspecify.annotations.NullMarked;
