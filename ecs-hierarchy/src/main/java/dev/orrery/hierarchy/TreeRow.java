package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;

/**
 * One line of a {@link TreeView}.
 *
 * @param entity the node
 * @param depth 0 for a root
 * @param hasChildren whether there is anything to open
 * @param expanded whether the rows of its children follow; never true of a leaf
 */
public record TreeRow(Entity entity, int depth, boolean hasChildren, boolean expanded) {}
