package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.SpacePropertyTest.Asleep;
import dev.orrery.ecs.internal.changes.Subscriptions;
import dev.orrery.ecs.internal.space.SpaceIndexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpaceTest {
  record Position(double x, double y) {}

  record Narrow(float x, float y, float z) {}

  record Body(int mass, Narrow place) {}

  private static final Vec2 ORIGIN = new Vec2(0, 0);
  private static final double EVERYWHERE = Double.POSITIVE_INFINITY;

  private final World world = World.builder().module(SpacePropertyTest.SLEEP).build();
  private final Space space = world.space("position", Geometry.unbounded());
  private final Space torus = world.space("position", Geometry.bounded(100, 100).wrapping());

  private Entity at(double x, double y) {
    return world.spawn(new Position(x, y));
  }

  private List<Entity> row(int count) {
    return IntStream.range(0, count).mapToObj(i -> at(i, 0)).toList();
  }

  @Test
  void theRadiusIsInclusive() {
    Entity hit = at(3, 4);
    at(3, 4.01);

    assertThat(space.within(ORIGIN, 5)).containsExactly(hit);
  }

  @Test
  void theNearestMayLieInADiagonalCellOrAcrossTheWrap() {
    for (int i = 0; i < 100; i++) {
      at(5 + i % 10 * 10, 5 + Math.floorDiv(i, 10) * 10);
    }
    Entity diagonal = at(50.1, 50.1);
    Entity across = at(99.5, 99.5);

    assertThat(torus.nearest(new Vec2(49.9, 49.9))).isEqualTo(diagonal);
    assertThat(torus.nearest(new Vec2(0.5, 0.5))).isEqualTo(across);
    assertThat(torus.within(new Vec2(0.5, 0.5), 2)).containsExactly(across);
  }

  @Test
  void aRadiusPastHalfTheWorldFindsEachEntityOnce() {
    List<Entity> all = row(100);

    for (double radius : new double[] {50, 51, 100, 1e300, EVERYWHERE}) {
      assertThat(torus.within(new Vec2(7, 0), radius)).isEqualTo(all);
    }
  }

  @Test
  void noFinitePositionIsLostAndNoOtherIsFound() {
    List<Entity> corner = List.of(at(0, 0), at(100, 100), at(-1e-18, 0));
    Entity far = at(1e300, 50);
    at(Double.NaN, 0);
    at(0, Double.NEGATIVE_INFINITY);

    assertThat(torus.within(ORIGIN, 0)).isEqualTo(corner);
    assertThat(torus.within(ORIGIN, EVERYWHERE)).hasSize(4).endsWith(far);
    assertThat(space.within(ORIGIN, EVERYWHERE)).hasSize(4);
    assertThat(space.nearest(new Vec2(9e299, 0))).isEqualTo(far);
    assertThat(space.nearest(new Vec2(Double.NaN, 0))).isNull();
    assertThat(space.within(ORIGIN, -1)).isEmpty();
    assertThat(space.within(ORIGIN, Double.NaN)).isEmpty();
  }

  @Test
  void anEntityIsNotItsOwnNeighbourAndTiesGoToTheLowestId() {
    List<Entity> all = row(3);
    world.set(all.get(0), "moved", 1);

    assertThat(space.within(all.get(1), 1)).containsExactly(all.get(0), all.get(2));
    assertThat(space.nearest(all.get(1))).isEqualTo(all.get(0));
  }

  @Test
  void hiddenEntitiesAreNeverNearEvenIfAQueryAsksForThem() {
    Entity sleeper = world.spawn(new Position(0, 0), new Asleep());

    assertThat(space.nearest(ORIGIN)).isNull();
    assertThat(space.among(world.query(Asleep.class)).nearest(ORIGIN)).isNull();
    assertThat(space.among(world.group().includingHidden()).nearest(ORIGIN)).isNull();
    world.remove(sleeper, Asleep.class);
    assertThat(space.nearest(ORIGIN)).isEqualTo(sleeper);
  }

  @Test
  void aQueryNarrowsASpace() {
    List<Entity> all = row(4);
    world.set(all.get(1), "sheep", true);
    world.set(all.get(2), "goat", true);
    Space prey = space.among(world.group().withAny("sheep", "goat"));

    assertThat(prey.within(ORIGIN, 9)).containsExactly(all.get(1), all.get(2));
    assertThat(prey.among(world.group().without("sheep")).nearest(ORIGIN)).isEqualTo(all.get(2));
    assertThatThrownBy(() -> space.among(World.builder().build().group()))
        .hasMessageContaining("another world");
  }

  @Test
  void manyFiltersKeepABoundedNumberOfIndexes() {
    Entity only = at(0, 0);
    Space first = space.among(world.group().without("first"));
    assertThat(first.nearest(ORIGIN)).isEqualTo(only);
    for (int i = 0; i < 2 * SpaceIndexes.MAX_INDEXES; i++) {
      assertThat(space.among(world.group().without("c" + i)).nearest(ORIGIN)).isEqualTo(only);
    }

    assertThat(subscriptions()).isEqualTo(SpaceIndexes.MAX_INDEXES);
    world.despawn(only);
    assertThat(first.nearest(ORIGIN)).isNull();
  }

  @Test
  void aPathMayLeadToNarrowFloatsInARecord() {
    Entity body = world.spawn(new Body(1, new Narrow(2, 3, 6)));
    Space bodies = world.space("Body.place", Geometry.unbounded());

    assertThat(bodies.within(new Vec3(0, 0, 0), 7)).containsExactly(body);
    assertThat(bodies.within(ORIGIN, 6.9)).isEmpty();
  }

  @Test
  void theComponentMayComeLaterAndGainFields() {
    Space ships = world.space("ship.place", Geometry.unbounded());
    assertThat(ships.nearest(ORIGIN)).isNull();
    Entity ship = world.blueprint().set("ship", Map.of("place", new Vec2(1, 2))).spawn();
    assertThat(ships.within(new Vec2(1, 2), 0)).containsExactly(ship);

    world.patch(ship, Map.of("ship", Map.of("armour", 9, "place", new Vec2(3, 4))));

    assertThat(ships.within(new Vec2(3, 4), 0)).containsExactly(ship);
  }

  @Test
  void aComponentThatAFailedWriteDeclaredIsForgotten() {
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      world.blueprint().set("position", new Vec3(0, 0, 0)).spawn();
                      throw new ArithmeticException("saw " + space.nearest(ORIGIN));
                    }))
        .hasMessage("saw entity 1");

    assertThat(space.nearest(ORIGIN)).isNull();
    Entity flat = at(1, 1);
    assertThat(space.nearest(ORIGIN)).isEqualTo(flat);
  }

  @Test
  void aPathThatIsNoVectorIsAnErrorOnlyWhenQueried() {
    Entity entity = world.blueprint().set("position", "manager").spawn();
    world.spawn(new Body(1, new Narrow(0, 0, 0)));
    Space misspelt = world.space("body.plaec", Geometry.unbounded());
    world.tick();

    assertThatThrownBy(() -> space.nearest(entity))
        .isInstanceOf(WorldException.class)
        .hasMessage(
            "Cannot search the space of position: its type is string. Give the space a vec2 or vec3 path.");
    assertThatThrownBy(() -> misspelt.within(ORIGIN, 1)).hasMessageContaining("no field 'plaec'");
    assertThatThrownBy(() -> world.space("a..b", Geometry.unbounded()))
        .isInstanceOf(WorldException.class);
  }

  @Test
  void searchingAroundAnEntityNeedsItsPosition() {
    Entity nowhere = world.spawn();

    assertThatThrownBy(() -> space.within(nowhere, 1)).hasMessageContaining("it has no position");
    world.despawn(nowhere);
    assertThatThrownBy(() -> space.nearest(nowhere)).hasMessageContaining("despawned");
  }

  @Test
  void theFirstQueryMayComeInsideAnUpdateLoop() {
    row(3000);
    List<Integer> moved = new ArrayList<>();

    world
        .query(Position.class)
        .update(
            position -> {
              moved.add(space.anyWithin(position.x() - 1, 9, 0, 0) ? 1 : 0);
              return new Position(position.x(), 9);
            });

    assertThat(moved).startsWith(0).containsOnlyOnce(0);
  }

  @Test
  void theFirstQueryMayComeWhileAChunkIsBeingWritten() {
    List<Entity> all = row(3000);
    List<Entity> found = new ArrayList<>();

    world
        .query(Position.class)
        .chunks(
            chunk -> {
              double[] ys = chunk.writeDoubles("position.y");
              for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
                ys[i] = 9;
                found.addAll(space.within(new Vec2(i, 9), 0));
              }
            });

    assertThat(found).isEqualTo(all);
  }

  @Test
  void aBufferKeepsItsResultThroughOtherQueriesAndWrites() {
    Entity outside = at(101, -2);
    Neighbours near = new Neighbours();
    torus.within(0, 0, 0, 3, 0, near);

    world.set(outside, new Position(50, 50));

    assertThat(torus.within(ORIGIN, 3)).isEmpty();
    assertThat(near.toList()).containsExactly(outside);
    assertThat(new Vec3(near.x(0), near.y(0), near.z(0))).isEqualTo(new Vec3(101, -2, 0));
    assertThatThrownBy(() -> near.id(1)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void writesAreWatchedOnlyWhileTheSpaceIsQueried() {
    List<Entity> all = row(1000);
    Query1<Position> placed = world.query(Position.class);
    assertThat(subscriptions()).isZero();

    space.nearest(ORIGIN);
    world.set(all.get(0), new Position(5, 5));
    assertThat(subscriptions()).isOne();
    placed.update(position -> new Position(position.x(), position.y() + 1));
    assertThat(subscriptions()).isZero();

    for (Runnable idleSweep :
        List.<Runnable>of(
            () -> placed.update(position -> position),
            () -> placed.chunks(chunk -> chunk.writeDoubles("position.x")))) {
      space.nearest(ORIGIN);
      IntStream.range(0, 20).forEach(i -> idleSweep.run());
      assertThat(subscriptions()).isZero();
    }
  }

  @Test
  void closingASpaceClosesItsPartsButNotTheOtherWayRound() {
    Entity only = at(0, 0);
    Space closedPart = space.among(world.group());
    Space part = space.among(world.group());
    closedPart.close();
    assertThatThrownBy(() -> closedPart.nearest(ORIGIN)).hasMessageContaining("it is closed");
    assertThat(part.nearest(ORIGIN)).isEqualTo(only);

    space.close();

    assertThat(subscriptions()).isZero();
    assertThatThrownBy(() -> space.nearest(ORIGIN)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> part.nearest(ORIGIN)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aCrowdCanWalkOneByOneToAFarPlace() {
    List<Entity> all = row(20_000);
    at(-1e300, 1e300);

    for (int i = 0; i < all.size(); i++) {
      world.set(all.get(i), new Position(1e9 + i, 1e9));
      assertThat(space.within(all.get(i), 2)).isEqualTo(all.subList(Math.max(0, i - 2), i));
      assertThat(space.nearest(new Vec2(2e9, 1e9))).isEqualTo(all.get(i));
    }
  }

  @Test
  void inACrowdOnOneSpotTheNearestIsTheLowestOtherId() {
    List<Entity> all = world.blueprint().set(new Position(1, 1)).spawn(20_000);

    assertThat(space.nearest(all.get(0))).isEqualTo(all.get(1));
    assertThat(all.stream().skip(1).map(space::nearest).distinct()).containsExactly(all.get(0));
  }

  private int subscriptions() {
    return world.group().selection.matches.tables().stream().mapToInt(Subscriptions::countOn).sum();
  }
}
