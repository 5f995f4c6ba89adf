package dev.orrery.extension;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.extension.Modules.module;
import static dev.orrery.extension.Modules.worldWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class DeclarationTest {
  record Size(double width, double scale) {}

  record Area(double value) {}

  record Asleep() {}

  record Dozing() {}

  private final List<Object> told = new ArrayList<>();
  private Store<Area> areas;
  private World world;

  @Test
  void aModuleIsInstalledOnEveryWorldAndFilesItsObject() {
    World.Builder builder =
        World.builder().module(module(i -> i.extend(World.class, i.getWorld())));
    for (World built : List.of(builder.build(), builder.build())) {
      assertThat(built.extension(World.class)).isSameAs(built);
      assertThat(built.extension(String.class)).isNull();
    }
    assertRefused(CONFLICT, () -> builder.module(module(told::add)), "'test' twice");
  }

  @Test
  void aModuleNeitherSpawnsNorKeepsItsInstallation() {
    assertThatIllegalStateException()
        .isThrownBy(() -> worldWith(i -> i.getWorld().spawn()))
        .withMessageContaining("'test' spawned");
    List<Declaration<Size>> kept = new ArrayList<>();
    worldWith(i -> kept.add(i.declare(Size.class)));
    assertThatIllegalStateException()
        .isThrownBy(kept.get(0)::hidden)
        .withMessageContaining("only in install()");
  }

  @Test
  void aDefaultValueFillsFieldsLeftOut() {
    world = worldWith(i -> i.declare(Size.class).defaultValue(new Size(0, 1)));
    Entity entity = world.blueprint().set("size", Map.of("width", 3)).spawn();
    assertThat(world.get(entity, Size.class)).isEqualTo(new Size(3, 1));
  }

  @Test
  void onlyItsModuleWritesAReadOnlyComponent() {
    world = worldWith(i -> areas = i.declare(Area.class).readOnly().getStore());
    Entity entity = world.spawn();
    areas.set(entity, new Area(1));
    world.query(areas).update(area -> new Area(2));
    List<ThrowingCallable> writes =
        List.of(
            () -> world.spawn(new Area(3)),
            () -> world.set(entity, new Area(3)),
            () -> world.remove(entity, Area.class),
            () -> world.set(entity, "area", Map.of()),
            () -> world.remove(entity, "area"),
            () -> world.patch(entity, Map.of("area", Map.of())),
            () -> world.store("area", Area.class).set(entity, new Area(3)),
            () -> world.query(Area.class).update(area -> area),
            () -> world.group().chunks(chunk -> chunk.writeDoubles("area.value")));

    writes.forEach(write -> assertRefused(INVALID, write, "area"));

    assertThat(areas.get(entity)).isEqualTo(new Area(2));
    assertThat(areas.contains(world.copy(entity))).isFalse();
  }

  @Test
  void aComponentFixedAtSpawnNeverChangesComesOrGoes() {
    world = worldWith(i -> i.declare(Area.class).fixedAtSpawn());
    Entity fixed = world.spawn(new Area(1));
    Entity bare = world.spawn();
    Entity inSteps =
        world.atomically(
            () -> {
              Entity entity = world.spawn();
              world.set(entity, new Area(1));
              return entity;
            });
    world.set(fixed, new Area(1));
    List<ThrowingCallable> writes =
        List.of(
            () -> world.set(fixed, new Area(2)),
            () -> world.remove(fixed, "area"),
            () -> world.set(bare, new Area(1)),
            () -> world.query(Area.class).update(area -> new Area(2)));

    writes.forEach(write -> assertRefused(INVALID, write, "fixed at spawn"));

    assertThat(List.of(fixed, inSteps, world.copy(fixed))).isEqualTo(world.group("area").toList());
  }

  @Test
  void hiddenEntitiesAreLeftOutUnlessAskedFor() {
    world =
        worldWith(
            i -> i.declare(Dozing.class).reveals(i.declare(Asleep.class).hidden().getStore()));
    Entity awake = world.spawn(new Area(1));
    Entity sleeper = world.spawn(new Area(1), new Dozing());
    world.observe("area").onRemove(change -> told.add(change.getEntity()));
    world.set(sleeper, new Asleep());
    world.flush();

    assertThat(world.group("area")).containsExactly(awake);
    assertThat(world.group("area").including(Asleep.class)).containsExactly(awake, sleeper);
    assertThat(world.group("asleep")).containsExactly(sleeper);
    assertThat(world.group("dozing")).containsExactly(sleeper);
    assertThat(told).containsExactly(sleeper);
  }

  @Test
  void aCheckSeesTheWorldBeforeTheWriteAndMayNotChangeIt() {
    world =
        worldWith(
            i ->
                i.declare(Area.class)
                    .check(
                        (entity, area) -> {
                          told.add(world.contains(entity, Area.class));
                          if (area.value > 1) {
                            world.spawn();
                          }
                        }));
    Entity entity = world.spawn(new Area(1));
    assertThatIllegalStateException()
        .isThrownBy(() -> world.set(entity, new Area(2)))
        .withMessageContaining("a check only reads");
    assertThat(told).containsExactly(false, true);
    assertThat(world.spawn()).isEqualTo(new Entity(2));
  }

  @Test
  void aChainOf100000HooksNeedsNoDeepStack() {
    world =
        worldWith(
            i ->
                i.declare(Asleep.class)
                    .onWrite(
                        (entity, asleep, old) -> {
                          Entity next = new Entity(entity.id() + 1);
                          if (world.contains(next)) {
                            world.set(next, asleep);
                          }
                        }));
    world.set(world.blueprint().spawn(100_000).get(0), new Asleep());
    assertThat(world.group("asleep").count()).isEqualTo(100_000);
  }

  @Test
  void hooksThatNeverRestAreUndone() {
    world =
        worldWith(
            i ->
                i.declare(Area.class)
                    .onWrite((entity, area, old) -> world.set(entity, new Area(area.value + 1))));
    assertRefused(LIMIT, () -> world.spawn(new Area(0)), "keep causing each other");
    assertThat(world.getEntityCount()).isZero();
  }

  @Test
  void aWriteThatAHookTakesBackSetsOffNoHook() {
    world =
        worldWith(
            i -> {
              i.declare(Area.class).onWrite((entity, area, old) -> told.add(area));
              i.declare(Size.class)
                  .onWrite(
                      (entity, size, old) -> {
                        world.set(entity, new Area(1));
                        failAtomically(world, () -> world.set(entity, new Area(2)));
                      });
            });
    world.spawn(new Size(1, 1));
    assertThat(told).containsExactly(new Area(1));
  }

  @Test
  void observersHearInTheSameRoundOfWhatIsDerivedBeforeDelivery() {
    world =
        worldWith(
            i -> {
              areas = i.declare(Area.class).readOnly().getStore();
              Store<Size> sizes = i.declare(Size.class).getStore();
              i.beforeDelivery(
                  i.getWorld().observe("size"),
                  changes ->
                      changes.forEach(
                          change -> {
                            Size size = sizes.get(change.getEntity());
                            areas.set(change.getEntity(), new Area(size.width * size.scale));
                          }));
            });
    world
        .observe("size", "area")
        .onAny(
            change -> {
              told.add(change.getCurrent().getOrNull(areas));
              world.set(change.getEntity(), new Size(2, 5));
            });
    world.spawn(new Size(2, 3));
    world.flush();
    assertThat(told).containsExactly(new Area(6), new Area(10));
  }
}
