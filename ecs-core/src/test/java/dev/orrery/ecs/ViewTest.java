package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTest {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Mass(double kilos) {}

  record Thrust(double x, double y) {}

  record Drag(double share) {}

  record Fuel(int litres) {}

  record Body(
      Position position, Velocity velocity, Mass mass, Thrust thrust, @Nullable Drag drag) {}

  record Counted(Position position, int count) {}

  private static World world(int threads) {
    World.Builder builder = World.builder().dt(0.5).threads(threads);
    builder.eager = true;
    World world = builder.build();
    for (int i = 1; i <= 3000; i++) {
      Entity entity =
          world.spawn(new Position(i, 0), new Velocity(2, i), new Mass(2), new Thrust(4, 0));
      if (i % 3 == 0) {
        world.set(entity, new Drag(0.5));
      }
    }
    world.spawn(new Position(0, 0), new Velocity(1, 1));
    return world;
  }

  @Test
  void onePassWritesSeveralComponents() {
    World world = world(1);
    var bodies = world.view(Body.class).writes(Position.class, Velocity.class);
    world.addSystem(
        "fly",
        tick ->
            bodies.update(
                (body, row) -> {
                  double kept = body.drag() == null ? 1 : 1 - body.drag().share();
                  double vx =
                      body.velocity().x() * kept
                          + body.thrust().x() / body.mass().kilos() * tick.dt();
                  row.set(new Velocity(vx, body.velocity().y()));
                  row.set(new Position(body.position().x() + vx * tick.dt(), body.position().y()));
                }));
    world.tick();
    assertThat(bodies.count()).isEqualTo(3000);
    assertThat(world.get(new Entity(1), Position.class)).isEqualTo(new Position(2.5, 0));
    assertThat(world.get(new Entity(3), Velocity.class)).isEqualTo(new Velocity(2, 3));
    assertThat(world.get(new Entity(3001), Position.class)).isEqualTo(new Position(0, 0));
    assertThat(bodies.find(body -> body.drag() != null)).isEqualTo(new Entity(3));
  }

  /** What observers hear, and the checksum, after a pass that sets, adds and despawns. */
  private static List<Object> outcome(
      int threads, BiConsumer<World, BiConsumer<Entity, Consumer<Object>>> pass) {
    World world = world(threads);
    List<Object> heard = new ArrayList<>();
    world.store(Fuel.class);
    world.observe("velocity").onAny(change -> heard.add(change.toString()));
    world.addSystem(
        "pass",
        tick ->
            pass.accept(
                world,
                (entity, set) -> {
                  if (entity.id() % 7 == 0) {
                    world.despawn(entity);
                  }
                  if (entity.id() % 2 == 0) {
                    set.accept(new Velocity(tick.random(entity).nextInt(3), 0));
                  }
                  if (entity.id() % 5 == 0) {
                    set.accept(new Fuel(9));
                  }
                }));
    world.tick();
    heard.add(world.checksum());
    return heard;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aRowDoesWhatSetDoesOnAnyNumberOfThreads(int threads) {
    List<Object> bySet =
        outcome(
            1,
            (world, work) ->
                world
                    .view(Body.class)
                    .eachWithEntity(
                        (entity, body) -> work.accept(entity, value -> world.set(entity, value))));
    assertThat(bySet).hasSizeGreaterThan(1500);
    assertThat(
            outcome(
                threads,
                (world, work) ->
                    world
                        .view(Body.class)
                        .writes(Velocity.class, Fuel.class)
                        .parallel()
                        .update((body, row) -> work.accept(row.getEntity(), row::set))))
        .isEqualTo(bySet);
  }

  @Test
  void aFailedAtomicWriteTakesAllColumnsBack() {
    World world = world(1);
    String before = world.checksum();
    failAtomically(
        world,
        () ->
            world
                .view(Body.class)
                .writes(Position.class, Mass.class)
                .update(
                    (body, row) -> {
                      row.set(new Position(0, 0));
                      row.set(new Mass(0));
                    }));
    assertThat(world.checksum()).isEqualTo(before);
  }

  @Test
  void misuseIsNamed() {
    World world = world(1);
    View<Body> bodies = world.view(Body.class).writes(Position.class);
    assertRefused(
        INVALID, () -> bodies.update((body, row) -> row.set(new Mass(1))), ".writes(Mass.class)");
    assertRefused(INVALID, () -> world.view(Counted.class), "its field count is no component");
    assertRefused(INVALID, () -> world.view(String.class), "must be a record");
    List<Row> kept = new ArrayList<>();
    bodies.update((body, row) -> kept.add(row));
    assertThatThrownBy(() -> kept.get(0).set(new Position(0, 0)))
        .hasMessageContaining("after its callback");
    world.addSystem("thief", tick -> bodies.update((body, row) -> {})).reads(Position.class);
    assertThatThrownBy(world::tick).hasMessageContaining("writes(\"position\")");
  }
}
