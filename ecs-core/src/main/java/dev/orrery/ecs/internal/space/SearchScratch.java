package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Geometry;

/** What one thread needs to search one {@link SpaceIndex}. */
final class SearchScratch {
  final RadiusSearch radiusSearch;
  final NearestSearch nearest;
  final LowestIds lowest;
  final IdSort idSort = new IdSort();

  /** For queries that turn locations into ids. */
  final Hits hits = new Hits();

  final Wanted wanted = new Wanted();

  /** The work that its searches have spent on slots that they did not want. */
  long waste;

  /** How many of its latest searches were of this radius and this version of the points. */
  int streak;

  double streakRadius;
  long streakVersion;

  /** The nodes of a {@link CellLists}. */
  int[] nodes = {};

  SearchScratch(Points points, Geometry geometry) {
    radiusSearch = new RadiusSearch(points, geometry);
    nearest = new NearestSearch(points);
    lowest = new LowestIds(points);
  }
}
