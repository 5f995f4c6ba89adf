package dev.orrery.ecs;

import static dev.orrery.ecs.Reference.Option.COPIED_WITH_ALL_TARGETS;
import static dev.orrery.ecs.Reference.Option.COPIED_WITH_TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** What lets modules work together without knowing each other. */
class ModuleSupportTest {
  record Mark() {}

  record Part(Entity whole) {}

  record Bridge(Entity left, Entity right) {}

  private Store<Mark> marks;
  private Unique<Bridge> bridges;

  private final World world =
      World.builder()
          .module(
              new WorldModule() {
                @Override
                public String getName() {
                  return "test";
                }

                @Override
                public void install(Installation installation) {
                  marks = installation.declare("_mark", Mark.class).hidden().inherited().getStore();
                  installation.declare(Part.class).reference("whole", COPIED_WITH_TARGET);
                  Declaration<Bridge> bridge = installation.declare(Bridge.class);
                  bridge.reference("left", COPIED_WITH_ALL_TARGETS);
                  bridge.reference("right", COPIED_WITH_ALL_TARGETS);
                  bridges = bridge.unique();
                }
              })
          .build();

  @Test
  void anInheritedTagCoversTheFamilyAndWhatJoinsItLater() {
    Entity root = world.spawn();
    Entity part = world.spawn(new Part(root));
    Entity inner = world.spawn(new Bridge(root, part));
    Entity late = world.spawn();
    Entity lateInner = world.spawn(new Bridge(late, part));
    Entity outsider = world.spawn();
    world.spawn(new Bridge(root, outsider));

    marks.set(root, new Mark());
    assertThat(world.group("_mark")).containsExactly(root, part, inner);

    world.set(late, new Part(part));
    Entity last = world.spawn(new Bridge(late, late));
    assertThat(world.group("_mark")).containsExactly(root, part, inner, late, lateInner, last);
  }

  @Test
  void onlyAModuleDeclaresABuiltInName() {
    assertThat(world.getComponents().typeOf("_mark")).isEqualTo(Type.TAG);
    assertThatThrownBy(() -> world.store("_mine", Mark.class)).hasMessageContaining("built-ins");
  }

  @Test
  void aQueryCanAskForAnyOfSeveralComponentsAndForAllThatIsHidden() {
    Entity a = world.blueprint().set("a", 1).spawn();
    Entity b = world.blueprint().set("b", 1).set("c", 1).spawn();
    Entity hidden = world.blueprint().set("a", 1).set("_mark", true).spawn();
    world.blueprint().set("c", 1).spawn();

    Group either = world.group().withAny("A", "b");

    assertThat(either).containsExactly(a, b);
    assertThat(either.withAny("c", "unknown")).containsExactly(b);
    assertThat(either.includingHidden()).containsExactly(a, b, hidden);
  }

  @Test
  void aSpaceIsNarrowedByAChoiceOfComponents() {
    world.blueprint().set("position", new Vec2(0, 0)).spawn();
    Entity far = world.blueprint().set("position", new Vec2(9, 0)).set("b", 1).spawn();

    Space chosen =
        world.space("position", Geometry.unbounded()).among(world.group().withAny("a", "b"));

    assertThat(chosen.nearest(new Vec2(0, 0))).isEqualTo(far);
  }

  @Test
  void aWorldKnowsItsOwnQueries() {
    assertThat(world.owns(world.group())).isTrue();
    assertThat(world.owns(World.builder().build().group())).isFalse();
  }

  @Test
  void aCopyLeavesOffWhatIsSetToNull() {
    Entity original = world.blueprint().set("a", 1).set("b", 2).spawn();

    Entity copy = world.blueprint().set("a", null).copy(original);

    assertThat(world.getOrNull(copy, "a")).isNull();
    assertThat(world.get(copy, "b")).isEqualTo(2.0);
  }

  @Test
  void aUniqueLookupSeesWaitingSpawnsAndDespawns() {
    Bridge value = new Bridge(world.spawn(), world.spawn());
    Entity first = world.spawn(value);
    world.addSystem(
        "replace",
        tick -> {
          world.despawn(first);
          assertThat(bridges.find(value)).isNull();
          world.despawn(world.spawn(value));
          assertThat(bridges.find(value)).isNull();
          Entity third = world.spawn(value);
          assertThat(bridges.find(value)).isEqualTo(third);
          assertThat(bridges.awaitedBy(third)).isEqualTo(value);
        });

    world.tick();

    assertThat(bridges.find(value)).isEqualTo(new Entity(first.id() + 2));
    assertThat(bridges.awaitedBy(bridges.find(value))).isNull();
    assertThat(world.getSkippedCommands()).isZero();
  }
}
