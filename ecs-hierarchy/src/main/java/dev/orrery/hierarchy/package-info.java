/**
 * Trees of entities, linked groups, transforms, prefabs and conversion. Install {@link
 * dev.orrery.hierarchy.HierarchyModule}, then start at {@link dev.orrery.hierarchy.Hierarchy}.
 */
@NullMarked
package dev.orrery.hierarchy;

import org.jspecify.annotations.NullMarked;
