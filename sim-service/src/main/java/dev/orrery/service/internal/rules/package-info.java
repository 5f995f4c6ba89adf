/**
 * The HTTP routes for rules and examples. {@link RuleController} runs rules and measures worlds,
 * and {@link ExampleController} serves the specs in {@link Examples}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.rules;

import org.jspecify.annotations.NullMarked;
