package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.internal.access.LocationSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The histories for which a space has layouts of their own, against a full scan. */
class SpaceLayoutsTest {
  private final World world = World.builder().build();
  private final Random random = new Random(1);

  static Stream<Geometry> planes() {
    return Stream.of(Geometry.unbounded(), Geometry.bounded(30, 16).wrapping());
  }

  static Stream<Geometry> grids() {
    return Stream.of(Geometry.bounded(20, 9).grid(), Geometry.bounded(20, 9).grid().wrapping());
  }

  /** Half of the points are whole, so that many lie exactly at the radius. */
  @ParameterizedTest
  @MethodSource("planes")
  void allLookAroundWithOneRadiusAndThenSomeMove(Geometry geometry) {
    Space space = world.space("position", geometry);
    List<Entity> entities = world.blueprint().set("position", new Vec2(0, 0)).spawn(300);
    for (double radius : new double[] {5, 2, 2, Math.sqrt(5), 16 / 3.0, 7, 2}) {
      for (Entity entity : entities.subList(0, world.getTick() % 2 == 0 ? 300 : 5)) {
        world.set(entity, "position", point());
      }
      for (Entity entity : entities) {
        Vec2 centre = random.nextInt(4) == 0 ? point() : (Vec2) world.get(entity, "position");
        check(space, centre, radius, entity.id());
      }
      world.tick();
    }
  }

  private Vec2 point() {
    double x = random.nextDouble(-3, 33);
    double y = random.nextDouble(-3, 19);
    return random.nextBoolean() ? new Vec2(x, y) : new Vec2(Math.rint(x), Math.rint(y));
  }

  /** Mostly one to a cell; now and then two share one, or one stands between cells. */
  @ParameterizedTest
  @MethodSource("grids")
  void entitiesTakeTurnsOnCells(Geometry geometry) {
    Space space = world.space("position", geometry);
    List<Vec2> free = new ArrayList<>();
    for (int cell = 0; cell < 180; cell++) {
      free.add(new Vec2(cell % 20, Math.floorDiv(cell, 20)));
    }
    Collections.shuffle(free, random);
    List<Entity> living = new ArrayList<>();
    for (int turn = 0; turn < 1500; turn++) {
      Vec2 cell = free.remove(random.nextInt(free.size()));
      if (living.size() < 100) {
        living.add(world.blueprint().set("position", cell).spawn());
      } else {
        Entity entity = living.get(random.nextInt(living.size()));
        free.add((Vec2) world.get(entity, "position"));
        if (turn % 7 == 0) {
          Vec2 other = (Vec2) world.get(living.get(0), "position");
          world.set(entity, "position", turn % 2 == 0 ? other : new Vec2(other.x() + 0.5, 3));
          check(space, other, random.nextInt(3), 0);
        }
        world.set(entity, "position", cell);
        if (turn % 5 == 0) {
          world.despawn(entity);
          living.remove(entity);
          free.add(cell);
        }
      }
      check(space, cell, random.nextInt(12) / 2.0, living.get(random.nextInt(living.size())).id());
    }
  }

  /** Two crowds, which shrink past the size at which a search may stop at the lowest ids. */
  @ParameterizedTest
  @MethodSource({"grids", "planes"})
  void ofACrowdTheLowestIdsAreFound(Geometry geometry) {
    Space space = world.space("position", geometry);
    List<Entity> living = new ArrayList<>();
    for (int i = 0; i < 1200; i++) {
      living.add(
          world
              .blueprint()
              .set("position", new Vec2(i < 600 ? 3 : 12 + random.nextInt(2), 4))
              .spawn());
    }
    for (int turn = 0; turn < 300; turn++) {
      Entity entity = living.remove(random.nextBoolean() ? 0 : random.nextInt(living.size()));
      check(space, (Vec2) world.get(entity, "position"), 1, entity.id());
      world.set(entity, "position", new Vec2(8, 8));
    }
  }

  /** Their ids grow from cell to cell, so nothing needs sorting until one moves. */
  @ParameterizedTest
  @MethodSource("grids")
  void theGroundIsFoundInOrderAlsoAfterTwoOfItHaveChangedPlaces(Geometry geometry) {
    Space space = world.space("position", geometry);
    for (int cell = 0; cell < 180; cell++) {
      world.blueprint().set("position", new Vec2(cell % 20, Math.floorDiv(cell, 20))).spawn();
    }
    for (int turn = 0; turn < 400; turn++) {
      if (turn == 200) {
        world.set(new Entity(45), "position", new Vec2(5, 2));
        world.set(new Entity(46), "position", new Vec2(4, 2));
      }
      check(
          space,
          new Vec2(random.nextInt(20), random.nextInt(9)),
          random.nextInt(5),
          random.nextInt(180));
    }
  }

  /** The last row fills the gap of one that leaves, and so has another location. */
  @ParameterizedTest
  @MethodSource("grids")
  void anEntityIsFoundAfterItsRowHasMovedAndMovedBack(Geometry geometry) {
    Space space = world.space("position", geometry);
    List<Entity> row = new ArrayList<>();
    for (int x = 0; x < 10; x++) {
      row.add(world.blueprint().set("position", new Vec2(x, 4)).spawn());
    }
    Runnable look = () -> check(space, new Vec2(8, 4), 2, 0);
    look.run();

    despawnLookAndUndo(row.get(0), look);
    look.run();
    world.set(row.get(1), "mood", 1.0);
    look.run();
  }

  @ParameterizedTest
  @MethodSource({"grids", "planes"})
  void anUndoneDespawnFromATableThatNoSearchHadSeenLosesNobody(Geometry geometry) {
    Space space = world.space("position", geometry);
    world.blueprint().set("position", new Vec2(1, 1)).spawn();
    check(space, new Vec2(1, 1), 2, 0);
    Entity other = world.blueprint().set("position", new Vec2(2, 1)).set("mood", 1.0).spawn();

    despawnLookAndUndo(other, () -> check(space, new Vec2(1, 1), 2, 0));

    check(space, new Vec2(1, 1), 2, 0);
  }

  private void despawnLookAndUndo(Entity entity, Runnable look) {
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      world.despawn(entity);
                      look.run();
                      throw new UnsupportedOperationException();
                    }))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  private void check(Space space, Vec2 centre, double radius, long except) {
    List<Entity> expected = new ArrayList<>();
    for (Entity entity : world.group("position")) {
      if (space.getGeometry().distance(centre, (Vec2) world.get(entity, "position")) <= radius) {
        expected.add(entity);
      }
    }
    assertThat(space.anyWithin(centre.x(), centre.y(), 0, radius)).isEqualTo(!expected.isEmpty());
    assertThat(space.within(centre, radius)).isEqualTo(expected);
    int all = expected.size();
    expected.remove(new Entity(except));
    long[] locations =
        expected.stream().mapToLong(entity -> world.access().locate(entity.id())).toArray();
    LocationSearch hits = space.newLocationSearch();
    hits.within(centre.x(), centre.y(), 0, radius, world.access().locate(except), true, false);
    assertThat(locationsOf(hits)).as("within %s of %s", radius, centre).isEqualTo(locations);
    hits.within(centre.x(), centre.y(), 0, radius, world.access().locate(except), false, false);
    assertThat(locationsOf(hits)).containsExactlyInAnyOrder(locations);
    hits.within(centre.x(), centre.y(), 0, radius, world.access().locate(except), true, true);
    assertThat(hits.isCut()).isEqualTo(all > 512);
    assertThat(locationsOf(hits))
        .isEqualTo(hits.isCut() ? Arrays.copyOf(locations, 64) : locations);
  }

  private static long[] locationsOf(LocationSearch hits) {
    return IntStream.range(0, hits.size()).mapToLong(hits::get).toArray();
  }
}
