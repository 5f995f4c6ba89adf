package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Snapshots.module;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Restores a snapshot into code that says what it has renamed, dropped or converted. */
class DeclaredMigrationsTest {
  static final class First {
    record Hp(int points, int regeneration) {}

    record Stop(double x, double y) {}

    record Route(List<First.Stop> stops) {}

    record Burning() {}

    record Heat(double fahrenheit) {}
  }

  record Health(int current) {}

  record Stop(double east, double y) {}

  record Route(List<Stop> stops) {}

  record Heat(double celsius) {}

  private final Snapshot snapshot = firstVersion();

  private static Snapshot firstVersion() {
    World world = World.builder().module(module("game", 1, none -> {})).build();
    world.spawn(new First.Hp(7, 1), new First.Burning());
    world.spawn(new First.Hp(8, 2));
    world.spawn(new First.Route(List.of(new First.Stop(1, 2))), new First.Heat(212));
    world.getResources().set(new First.Heat(32));
    world.events(First.Hp.class).reader("r");
    world.events(First.Hp.class).send(new First.Hp(9, 9));
    return saved(world);
  }

  private static void migrate(Installation installation) {
    installation.declare(Health.class);
    installation.declare(Heat.class);
    installation.getWorld().getResources().set(new Heat(-1));
    installation
        .migrations()
        .renamed("hp", "health")
        .renamed("health.points", "current")
        .dropped("health.regeneration")
        .converted(
            "heat",
            1,
            old ->
                new Heat(
                    (((Number) ((Map<?, ?>) old).get("fahrenheit")).doubleValue() - 32) / 1.8));
    installation.migrations().dropped("burning").renamed("route.stops.x", "east");
  }

  private static World.Builder builder(Consumer<Installation> setUp) {
    return World.builder().module(module("game", 2, setUp));
  }

  @Test
  void allValuesArriveUnderTheirNewNamesAndAreConvertedOnce() {
    World.Builder builder = builder(DeclaredMigrationsTest::migrate);
    World first = builder.restore(snapshot);
    for (World world : List.of(builder.restore(saved(first)), first)) {
      List<Health> healths = new ArrayList<>();
      world.query(Health.class).each(healths::add);
      assertThat(healths).containsExactly(new Health(7), new Health(8));
      assertThat(world.getComponents().getTypes()).containsOnlyKeys("health", "heat", "route");
      assertThat(world.get(new Entity(3), Route.class))
          .isEqualTo(new Route(List.of(new Stop(1, 2))));
      assertThat(world.get(new Entity(3), Heat.class)).isEqualTo(new Heat(100));
      assertThat(world.getResources().get(Heat.class)).isEqualTo(new Heat(0));
      assertThat(world.events(Health.class).reader("r").read()).containsExactly(new Health(9));
    }
  }

  @Test
  void oldNamesGoOnWorking() {
    World world = builder(DeclaredMigrationsTest::migrate).restore(snapshot);
    world.patch(
        new Entity(3), Map.of("hp", Map.of("points", 3, "regeneration", 1), "burning", true));
    assertThat(world.get(new Entity(3), "hp")).isEqualTo(Map.of("current", 3L));
    assertThat(world.group("hp").count()).isEqualTo(3);
    assertThat(world.group("burning").count()).isZero();
  }

  @Test
  void mistakesAreRefusedByName() {
    assertRefused(
        CONFLICT,
        () -> builder(it -> it.declare(Heat.class)).restore(snapshot),
        "heat.fahrenheit",
        "migrations()");
    assertRefused(
        CONFLICT,
        () ->
            builder(
                    it -> {
                      it.declare(Health.class);
                      it.migrations().dropped("health.current");
                    })
                .build(),
        "'health'",
        "cannot be used again");
    assertRefused(
        CONFLICT,
        () -> builder(it -> it.migrations().renamed("hp", "heat")).restore(snapshot),
        "two of its components");
    assertRefused(
        CONFLICT,
        () -> builder(it -> it.migrations().renamed("hp.points", "regeneration")).restore(snapshot),
        "there are both");
    assertRefused(
        INVALID,
        () -> builder(it -> it.migrations().converted("heat", 2, old -> old)).build(),
        "Raise its version");
    assertRefused(
        INVALID,
        () -> builder(it -> it.migrations().converted("heat", 1, old -> old)).build(),
        "Declare it in the module");
    assertRefused(
        INVALID,
        () ->
            builder(
                    it -> {
                      it.declare(Heat.class);
                      it.migrations().converted("heat", 1, old -> (String) old);
                    })
                .restore(snapshot),
        "conversion from version 1",
        "ClassCastException");
  }
}
