package dev.orrery.ecs.internal.access;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AccessorTest {
  record Body(double mass, float drag, int legs, boolean alive, String label) {}

  record Level(long value) {
    Level {
      if (value < 0) {
        throw new IllegalArgumentException("No level is negative");
      }
    }
  }

  private static final Body ANT = new Body(1.5, 0.25f, 6, true, "ant");

  private final World world = World.builder().build();
  private final Entity ant = world.spawn(ANT);
  private final Accessor body = world.access().accessor("BODY");
  private final int mass = body.field("mass");
  private final int legs = body.field("legs");

  @Test
  void readsFieldsOfEveryWidth() {
    long at = world.access().locate(ant.id());
    assertThat(body.getName()).isEqualTo("body");
    assertThat(body.getDouble(at, mass)).isEqualTo(1.5);
    assertThat(body.getDouble(at, body.field("drag"))).isEqualTo(0.25);
    assertThat(body.getLong(at, legs)).isEqualTo(6);
    assertThat(body.reader(body.field("alive")).booleansAt(at)[(int) at]).isTrue();
    assertThat(body.part(List.of("label")).get(at)).isEqualTo("ant");
    assertThat(body.part(List.of()).get(at)).isEqualTo(world.get(ant, "body"));
    assertThat(List.of(body.isFullWidth(mass), body.isFullWidth(legs)))
        .containsExactly(true, false);
  }

  @Test
  void aFieldReaderFollowsTablesAsTheyComeGrowAndAreUndone() {
    FieldReader masses = body.reader(mass);
    long[] undone = new long[1];
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      world.set(ant, "queen", true);
                      undone[0] = world.access().locate(ant.id());
                      assertThat(masses.doublesAt(undone[0])).startsWith(1.5);
                      throw new UnsupportedOperationException();
                    }))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(masses.doublesAt(undone[0])).isNull();

    Entity last = world.blueprint().set(new Body(7, 0, 0, false, "")).spawn(100).get(99);
    long at = world.access().locate(last.id());
    assertThat(masses.doublesAt(at)[(int) at]).isEqualTo(7);
    assertThat(masses.doublesAt(world.access().locate(world.spawn().id()))).isNull();
    assertThat(masses.doublesAt(-1)).isNull();
  }

  @Test
  void theDeadAndTheUnbornAreNowhere() {
    assertThat(body.contains(world.access().locate(ant.id()))).isTrue();
    assertThat(body.contains(world.access().locate(world.spawn().id()))).isFalse();
    world.despawn(ant);
    for (long id : new long[] {ant.id(), 0, -1, 99, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertThat(world.access().locate(id)).isEqualTo(-1);
    }
    assertThat(body.contains(-1)).isFalse();
  }

  @Test
  void anEditShowsOnlyOnceCommittedAndIsObservedOnlyIfItChangesSomething() {
    world.flush();
    List<Change> changes = new ArrayList<>();
    world.observe("body").onChange(changes::add);
    body.edit(ant.id()).setDouble(mass, 1.5).commit();
    body.edit(ant.id()).setDouble(mass, 2).setLong(legs, 8);
    world.flush();
    assertThat(changes).isEmpty();
    body.commit();
    world.flush();
    assertThat(changes).hasSize(1);
    assertThat(world.get(ant, Body.class)).isEqualTo(new Body(2, 0.25f, 8, true, "ant"));
  }

  @Test
  void anEditAddsAMissingComponentFromZero() {
    Entity bare = world.spawn();
    body.edit(ant.id());
    body.edit(bare.id()).setLong(legs, 2).commit();
    assertThat(world.get(bare, Body.class)).isEqualTo(new Body(0, 0, 2, false, ""));
  }

  @Test
  void refusedAndUndoneEditsLeaveNothing() {
    assertRefused(
        INVALID, () -> body.edit(ant.id()).setLong(legs, 1L << 31).commit(), "2147483648");
    failAtomically(world, () -> body.edit(ant.id()).setDouble(mass, 9).commit());
    assertThat(world.get(ant, Body.class)).isEqualTo(ANT);

    world.set(ant, new Level(1));
    Accessor level = world.access().accessor("level");
    assertThat(List.of(level.isChecked(), body.isChecked())).containsExactly(true, false);
    assertRefused(
        INVALID, () -> level.edit(ant.id()).setLong(level.field("value"), -1).commit(), "negative");
    assertThat(world.get(ant, Level.class)).isEqualTo(new Level(1));
  }

  @Test
  void anAccessorOfAnOlderTypeDoesNotWrite() {
    world.set(ant, "stats", Map.of("b", 1.0));
    Accessor stale = world.access().accessor("stats");
    world.set(ant, "stats", Map.of("a", 1.0));
    assertThatIllegalStateException()
        .isThrownBy(() -> stale.edit(ant.id()))
        .withMessageContaining("new accessor");
  }
}
