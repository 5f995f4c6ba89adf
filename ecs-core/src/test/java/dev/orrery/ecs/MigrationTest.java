package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Snapshots.module;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Restores the snapshot of one version of a program into later ones. */
class MigrationTest {
  enum Size {
    SMALL,
    LARGE
  }

  enum MoreSizes {
    TINY,
    LARGE,
    SMALL
  }

  enum FewerSizes {
    SMALL,
    MEDIUM
  }

  record Part(int count) {}

  record NamedPart(String name, long count) {}

  record Unit(int hp, Size size, List<Part> parts) {}

  record Armed(int armour, Size size, int hp, List<Part> parts) {}

  record Reworked(List<NamedPart> parts, MoreSizes size, long hp, double armour) {}

  record Retyped(double hp, Size size, List<Part> parts) {}

  record Reduced(int hp, List<Part> parts) {}

  record Shrunk(int hp, FewerSizes size, List<Part> parts) {}

  record Narrowed(byte hp, Size size, List<Part> parts) {}

  record Picky(long hp, Size size, List<Part> parts) {
    Picky {
      if (hp > 100) {
        throw new IllegalArgumentException("too healthy");
      }
    }
  }

  private static final List<Part> PARTS = List.of(new Part(2));
  private final Snapshot snapshot = firstVersion();

  private static Snapshot firstVersion() {
    World world = World.builder().module(module("units", 2, none -> {})).build();
    world.spawn(new Unit(300, Size.LARGE, PARTS));
    world.spawn(new Unit(5, Size.SMALL, List.of()));
    world.getResources().set(new Part(3));
    return saved(world);
  }

  private World restore(Consumer<Installation> setUp) {
    return World.builder()
        .name(NamedPart.class, "part")
        .module(module("units", 3, setUp))
        .restore(snapshot);
  }

  private World restoreAs(Class<?> unit) {
    return restore(installation -> installation.declare("UNIT", unit));
  }

  @Test
  void fieldsBindByNameAndNewOnesReadTheirDefault() {
    Reworked base = new Reworked(List.of(), MoreSizes.TINY, 1, 0.5);
    World world = restore(units -> units.declare("unit", Reworked.class).defaultValue(base));
    Store<Reworked> units = world.store("unit", Reworked.class);
    assertThat(List.of(units.get(new Entity(1)), units.get(new Entity(2))))
        .containsExactly(
            new Reworked(List.of(new NamedPart("", 2)), MoreSizes.LARGE, 300, 0.5),
            new Reworked(List.of(), MoreSizes.SMALL, 5, 0.5));
  }

  @Test
  void aResourceTakesItsNewFieldsFromTheModule() {
    World world = restore(units -> units.getWorld().getResources().set(new NamedPart("bolt", 0)));
    assertThat(world.getResources().get(NamedPart.class)).isEqualTo(new NamedPart("bolt", 3));
  }

  @Test
  void aLaterModuleMayBringMore() {
    World world = restore(units -> units.getWorld().getResources().set("wind", Map.of("a", 1)));
    assertThat(world.getResources().getTypes().keySet()).containsExactly("part", "wind");
    assertThat(world.getResources().get("wind")).isEqualTo(Map.of("a", 1.0));
  }

  @Test
  void aClassThatIsFirstUsedAfterRestoringMayHaveGainedFields() {
    World world = restore(none -> {});
    assertRefused(CONFLICT, () -> world.store("unit", Retyped.class), "'unit.hp'");
    assertRefused(CONFLICT, () -> world.store("unit", Reworked.class), "Declare it in a module");
    assertThat(world.store("unit", Armed.class).get(new Entity(1)))
        .isEqualTo(new Armed(0, Size.LARGE, 300, PARTS));
  }

  @Test
  void whatCannotBeCarriedOverIsRefusedByName() {
    assertRefused(CONFLICT, () -> restoreAs(Retyped.class), "'unit.hp' as float", "as int");
    assertRefused(CONFLICT, () -> restoreAs(Reduced.class), "'unit.size'", "no longer");
    assertRefused(CONFLICT, () -> restoreAs(String.class), "'unit' as string");
    assertRefused(INVALID, () -> restoreAs(Shrunk.class), "UNIT.size", "'LARGE'");
    assertRefused(INVALID, () -> restoreAs(Narrowed.class), "UNIT.hp", "300");
    assertRefused(INVALID, () -> restoreAs(Picky.class), "UNIT", "too healthy");
  }

  @Test
  void aMissingOrOlderModuleIsRefusedByName() {
    assertRefused(CONFLICT, () -> World.builder().restore(snapshot), "the module 'units'");
    assertRefused(
        CONFLICT,
        () -> World.builder().module(module("units", 1, none -> {})).restore(snapshot),
        "version 2 of the module 'units'");
  }

  @Test
  void aReferenceThatIsNewIsIndexedInIdOrder() {
    World world = World.builder().build();
    List<Entity> all = world.blueprint().spawn(3);
    world.set(all.get(2), "parent", all.get(0));
    world.set(all.get(1), "parent", all.get(0));
    World.Builder later = World.builder().module(new Parents());
    assertThat(later.restore(saved(world)).extension(Reference.class).holders(all.get(0)))
        .isEqualTo(all.subList(1, 3));
    world.despawn(all.get(0));
    assertRefused(CONFLICT, () -> later.restore(saved(world)), "parent of entity 2", "living");
  }
}
