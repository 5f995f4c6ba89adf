/**
 * An entity-component-system that keeps records in primitive columns. Start at {@link
 * dev.orrery.ecs.World}.
 */
@NullMarked
package dev.orrery.ecs;

import org.jspecify.annotations.NullMarked;
