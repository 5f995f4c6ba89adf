/**
 * All that Orrery's other modules may use of the kernel beyond its API.
 *
 * <p>Compiled rules learn their components only as they run, and cannot afford an object for each
 * value. {@code WorldAccess} gives them locations, and an {@code Accessor} for the single fields of
 * a component. A {@code FieldReader} reads one field in two loads, and a {@code LocationSearch}
 * finds neighbours without looking up their ids. Their writes go through the same writer as any
 * other.
 *
 * <p>{@code WorldAccess} also lets the service weigh a world and keep others from writing to it,
 * and {@code WorldLink} lets a graph keep its relations in a second world. None of this is promised
 * to users.
 */
@NullMarked
package dev.orrery.ecs.internal.access;

import org.jspecify.annotations.NullMarked;
