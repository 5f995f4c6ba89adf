/**
 * Compiles and runs rules, probes and invariants, and applies the effects of rules to the world.
 * Not API.
 */
@NullMarked
package dev.orrery.spec.internal.rules;

import org.jspecify.annotations.NullMarked;
