/**
 * Jazzer's targets. Each takes any bytes, and throws only if Orrery did something other than accept
 * them or refuse them properly.
 */
@NullMarked
package dev.orrery.fuzz;

import org.jspecify.annotations.NullMarked;
