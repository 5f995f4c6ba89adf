/**
 * Finds the entities near a point.
 *
 * <p>A space has a {@code SpaceIndex} for each filter that it is searched with. A {@code
 * PositionReader} gives that the positions: all of them at first, and then those that change. It
 * stops following once that costs more than reading all again.
 *
 * <p>An index has four layouts, and chooses by what is asked. {@code PointGrid} serves points that
 * are spread out, and {@code KdTrees} those that are not. {@code CellLists} serve a grid whose
 * entities stand on whole cells. {@code NeighbourLists} serve many searches of one radius between
 * two moves. All give the answer of a full scan, in id order, so the choice never shows in a
 * result.
 */
@NullMarked
package dev.orrery.ecs.internal.space;

import org.jspecify.annotations.NullMarked;
