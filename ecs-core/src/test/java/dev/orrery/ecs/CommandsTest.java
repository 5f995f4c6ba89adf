package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandsTest {
  record Hp(int value) {}

  record Stunned() {}

  private final World world = World.builder().build();
  private final Entity entity = world.spawn(new Hp(10));
  private final Query1<Hp> withHp = world.query(Hp.class);
  private final List<String> events = new ArrayList<>();

  @BeforeEach
  void observeEverything() {
    world.observe().onAny(change -> events.add(change.getKind() + " " + change.getEntity().id()));
  }

  private void inSystem(Runnable body) {
    Registration system = world.addSystem("once", tick -> body.run());
    try (system) {
      world.tick();
    }
  }

  @Test
  void aSpawnIsSeenByTheNextSystemAndNotByItsOwn() {
    Group stunned = world.group("stunned");
    List<Integer> counts = new ArrayList<>();
    world.addSystem(
        "spawner",
        tick -> {
          world.spawn(new Stunned());
          counts.add(stunned.count());
        });
    world.addSystem("counter", tick -> counts.add(stunned.count()));
    world.tick();
    assertThat(counts).containsExactly(0, 1);
  }

  @Test
  void outsideASystemCommandsApplyWhenTheOutermostQueryEnds() {
    withHp.each(
        outer -> {
          withHp.each(inner -> world.set(entity, new Stunned()));
          assertThat(world.contains(entity, Stunned.class)).isFalse();
        });
    assertThat(world.contains(entity, Stunned.class)).isTrue();
  }

  @Test
  void aWaitingSpawnCanBeWrittenButNotRead() {
    inSystem(
        () -> {
          Entity unborn = world.spawn(new Hp(1));
          world.set(unborn, new Hp(2));
          assertRefused(NOT_FOUND, () -> world.get(unborn, Hp.class), "not there until");
        });
    assertThat(world.get(new Entity(2), Hp.class)).isEqualTo(new Hp(2));
  }

  @Test
  void twoAttackersDespawnOneTargetAndNothingComesBack() {
    inSystem(
        () -> {
          assertThat(List.of(world.despawn(entity), world.despawn(entity)))
              .containsExactly(true, false);
          world.set(entity, new Hp(1));
        });
    assertThat(events).containsExactly("REMOVE 1");
    assertThat(world.getEntityCount()).isZero();
    assertThat(world.getSkippedCommands()).isEqualTo(1);
  }

  @Test
  void setThenDespawnLeavesItGone() {
    inSystem(
        () -> {
          world.set(entity, new Stunned());
          world.despawn(entity);
        });
    assertThat(events).containsExactly("REMOVE 1");
    assertThat(world.getSkippedCommands()).isZero();
  }

  @Test
  void aCommandDoesNotMakeADeadEntityLookAlive() {
    world.despawn(entity);
    inSystem(
        () -> {
          world.set(entity, new Hp(1));
          assertThat(world.despawn(entity)).isFalse();
          assertRefused(NOT_FOUND, () -> world.get(entity, Hp.class), "was despawned");
        });
  }

  @Test
  void spawnSetAndDespawnInOneSystemLeaveNothing() {
    inSystem(
        () -> {
          Entity brief = world.spawn(new Hp(1));
          world.set(brief, new Stunned());
          world.despawn(brief);
        });
    assertThat(events).isEmpty();
    assertThat(world.group().count()).isEqualTo(1);
  }

  @Test
  void theLastCommandWins() {
    inSystem(
        () -> {
          world.set(entity, new Stunned());
          world.remove(entity, Stunned.class);
          world.remove(entity, Hp.class);
          world.set(entity, new Hp(4));
        });
    assertThat(world.group("hp").without("stunned")).containsExactly(entity);
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(4));
    assertThat(world.getOrNull(entity, Stunned.class)).isNull();
  }

  @Test
  void aWriteQueuesBehindACommandOnTheSameComponent() {
    inSystem(
        () -> {
          world.set(entity, new Hp(9));
          world.remove(entity, Hp.class);
          world.set(entity, new Hp(8));
          assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(9));
        });
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(8));
  }

  @Test
  void anUpdateNeitherOvertakesACommandNorUndoesARemoval() {
    Entity losing = world.spawn(new Hp(10));
    Entity worked = world.spawn(new Hp(10));
    inSystem(
        () -> {
          world.set(entity, new Stunned());
          world.set(entity, new Hp(1));
          world.remove(losing, Hp.class);
          withHp.update(hp -> new Hp(20));
          world.defer(worked, () -> world.set(worked, new Hp(1)));
          withHp.update(hp -> new Hp(30));
        });
    assertThat(Stream.of(entity, losing, worked).map(e -> world.getOrNull(e, Hp.class)))
        .containsExactly(new Hp(30), null, new Hp(30));
  }

  @Test
  void anUpdateDoesNotWaitForACommandOnAnotherComponent() {
    Entity neighbour = world.spawn(new Hp(10));
    inSystem(
        () -> {
          world.remove(neighbour, Hp.class);
          world.set(entity, new Stunned());
          withHp.update(hp -> new Hp(hp.value + 1));
          withHp.update(hp -> new Hp(hp.value + 1));
        });
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(12));
  }

  @Test
  void aRefusedCommandIsSkippedAndCounted() {
    ScheduledSystem twins =
        world.addSystem(
            "twins",
            tick -> {
              world.blueprint().key("twin").spawn();
              world.blueprint().key("twin").spawn();
              world.set(entity, new Stunned());
            });
    world.tick();
    assertThat(events).containsExactly("CHANGE 1", "ADD 2");
    assertThat(twins.getLastSkipCount()).isEqualTo(1);
    assertThat(twins.getLastSkipReason()).contains("'twin'");
  }

  @Test
  void aCommandThatThrowsFailsItsSystemAndDropsTheRest() {
    assertThatThrownBy(
            () ->
                inSystem(
                    () -> {
                      world.spawn();
                      world.defer(
                          entity,
                          () -> {
                            world.set(entity, new Hp(1));
                            throw new IllegalArgumentException("broken");
                          });
                      world.despawn(entity);
                    }))
        .hasMessage("System 'once' failed in tick 1: broken");
    inSystem(() -> withHp.update(hp -> new Hp(hp.value + 1)));
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(11));
    assertThat(events).containsExactly("ADD 2", "CHANGE 1");
  }

  @Test
  void anAtomicWriteInASystemAppliesWhatWaitsAndActsAtOnce() {
    inSystem(
        () -> {
          Entity waiting = world.spawn();
          Entity atOnce = world.atomically(world::spawn);
          Entity later = world.spawn();
          assertThat(Stream.of(waiting, atOnce, later).map(world::contains))
              .containsExactly(true, true, false);
        });
  }
}
