/** Rules and probes: what runs the compiled expressions, and applies their effects. Not API. */
@NullMarked
package dev.orrery.spec.internal.rules;

import org.jspecify.annotations.NullMarked;
