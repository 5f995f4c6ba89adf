/** The routes that run rules and expressions, and those of the examples. Not API. */
@NullMarked
package dev.orrery.service.internal.rules;

import org.jspecify.annotations.NullMarked;
