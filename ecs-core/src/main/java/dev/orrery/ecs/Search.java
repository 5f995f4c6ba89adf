package dev.orrery.ecs;

/** What one thread needs to search one {@link SpaceIndex}. */
final class Search {
  final Ball ball;
  final Nearest nearest;
  final IdSort idSort = new IdSort();

  /** For queries that copy their result before they return. */
  final Neighbours spare = new Neighbours();

  /** For queries that turn locations into ids. */
  final Hits hits = new Hits();

  /** The work that its searches have spent on slots that they did not want. */
  long waste;

  /** How many of its latest searches were of this radius and this version of the points. */
  int streak;

  double streakRadius;
  long streakVersion;

  /** The nodes of a {@link Lattice}. */
  int[] nodes = {};

  Search(Points points, Geometry geometry) {
    ball = new Ball(points, geometry);
    nearest = new Nearest(points);
  }
}
