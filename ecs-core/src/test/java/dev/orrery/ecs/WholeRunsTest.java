package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What code needs that works on all matches at once, as a rule does. */
class WholeRunsTest {
  private final World world = World.builder().build();

  @Test
  void immediatelyAppliesWhatWaitsAndThenDefersAgain() {
    List<Integer> counts = new ArrayList<>();
    world.addSystem(
        "s",
        tick -> {
          world.spawn();
          counts.add(world.getEntityCount());
          world.immediately(() -> world.spawn());
          world.spawn();
          counts.add(world.getEntityCount());
        });
    world.tick();
    assertThat(counts).containsExactly(0, 2);
    assertThat(world.getEntityCount()).isEqualTo(3);
    assertThatIllegalStateException()
        .isThrownBy(() -> world.group().chunks(chunk -> world.immediately(() -> 1)))
        .withMessageContaining("defer");
  }

  @Test
  void undoStepsRunNewestFirstAndOnlyForAWriteThatFails() {
    List<String> undone = new ArrayList<>();
    world.onUndo(() -> undone.add("outside"));
    world.atomically(() -> step(undone, "kept"));
    failAtomically(
        world,
        () -> {
          step(undone, "first");
          world.atomically(() -> step(undone, "nested"));
        });
    assertThat(undone).containsExactly("nested", "first");
  }

  private String step(List<String> undone, String name) {
    world.onUndo(() -> undone.add(name));
    return name;
  }

  @Test
  void onChangesGivesEachRoundItsChosenKindsInIdOrder() {
    Entity a = world.spawn();
    Entity b = world.spawn();
    Entity c = world.blueprint().set("n", 0).spawn();
    world.flush();
    List<List<Entity>> rounds = new ArrayList<>();
    world
        .observe("n")
        .onChanges(
            Set.of(Change.Kind.ADD, Change.Kind.REMOVE),
            changes -> {
              rounds.add(changes.stream().map(Change::getEntity).toList());
              world.remove(b, "n");
            });
    List.of(c, b, a).forEach(entity -> world.set(entity, "n", 1));
    world.flush();
    world.set(c, "n", 2);
    world.flush();
    assertThat(rounds).containsExactly(List.of(a, b), List.of(b));
  }

  @Test
  void aListIsReusedUntilItsMatchesChangeAndIsNeverStale() {
    Random random = new Random(1);
    Group group = world.group("a").without("b");
    for (int step = 0; step < 3000; step++) {
      List<Entity> before = group.toList();
      List<Entity> copy = List.of(before.toArray(Entity[]::new));
      assertThat(group.toList()).isSameAs(before);
      if (random.nextInt(4) == 0) {
        failAtomically(
            world,
            () -> {
              change(random);
              assertThat(group.toList()).isEqualTo(scan());
            });
      } else {
        change(random);
      }
      assertThat(group.toList()).isEqualTo(scan());
      assertThat(before).isEqualTo(copy);
    }
  }

  private List<Entity> scan() {
    return LongStream.range(1, 1000)
        .mapToObj(Entity::new)
        .filter(e -> world.contains(e) && world.contains(e, "a") && !world.contains(e, "b"))
        .toList();
  }

  private void change(Random random) {
    List<Entity> all = world.group().page(0, 100);
    String name = List.of("a", "b", "c").get(random.nextInt(3));
    if (all.size() < 8) {
      world.blueprint().set(name, 1).spawn(1 + random.nextInt(2));
      return;
    }
    Entity entity = all.get(random.nextInt(all.size()));
    switch (random.nextInt(6)) {
      case 0 -> world.despawn(entity);
      case 1, 2 -> world.remove(entity, name);
      default -> world.set(entity, name, 1);
    }
  }
}
