package dev.orrery.extension;

import static dev.orrery.ecs.Reference.Option.COPIED_WITH_ALL_TARGETS;
import static dev.orrery.ecs.Reference.Option.COPIED_WITH_TARGET;
import static dev.orrery.ecs.Reference.Option.DIES_WITH_TARGET;
import static dev.orrery.ecs.Reference.Option.KEEPS_ORDER;
import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.extension.Modules.worldWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** References, and the despawns and copies that follow them. */
class FamilyTest {
  record Rope(Entity from, Entity to) {}

  record Aim(Entity at, List<Entity> also) {}

  private final List<Object> told = new ArrayList<>();
  private Consumer<Entity> onDespawn = entity -> {};
  private Reference children;
  private Reference ropesFrom;
  private Reference aimers;
  private World world;

  @BeforeEach
  void install() {
    world =
        worldWith(
            installation -> {
              children =
                  installation
                      .declare("parent", Entity.class)
                      .reference("", KEEPS_ORDER, DIES_WITH_TARGET, COPIED_WITH_TARGET);
              Declaration<Rope> rope = installation.declare(Rope.class);
              ropesFrom = rope.reference("from", DIES_WITH_TARGET, COPIED_WITH_ALL_TARGETS);
              rope.reference("to", DIES_WITH_TARGET, COPIED_WITH_ALL_TARGETS);
              aimers = installation.declare(Aim.class).reference("at");
              installation.onDespawn(entity -> onDespawn.accept(entity));
            });
  }

  private Entity childOf(Entity parent) {
    return world.blueprint().set("parent", parent).spawn();
  }

  @Test
  void holdersKeepTheirOrderThroughMovesAndFailures() {
    Entity root = world.spawn();
    Entity a = childOf(root);
    Entity b = childOf(root);
    Entity c = childOf(root);
    children.move(c, 0);
    children.move(a, 99);
    world.set(c, "parent", root);
    assertThat(children.holders(root)).containsExactly(c, b, a);

    failAtomically(
        world,
        () -> {
          children.move(c, 1);
          world.despawn(b);
          world.set(a, "parent", c);
          world.despawn(root);
        });

    assertThat(children.holders(root)).containsExactly(c, b, a);
    assertThat(children.targets()).containsExactly(root);
    assertRefused(INVALID, () -> children.move(root, 0), "has no parent");
  }

  @Test
  void aPlainReferenceIsInIdOrderAndTiesNothing() {
    Entity target = world.spawn();
    Entity early = world.spawn();
    Entity late = world.spawn(new Aim(target, List.of()));
    world.set(early, new Aim(target, List.of()));
    assertThat(aimers.holders(target)).containsExactly(early, late);
    assertThat(world.family(target)).containsExactly(target);
    assertThatIllegalStateException().isThrownBy(() -> aimers.move(late, 0));
    world.despawn(target);
    assertThat(world.group()).containsExactly(early, late);
  }

  @Test
  void onlyAnEntityFieldCanTie() {
    assertRefused(
        INVALID,
        () -> worldWith(i -> i.declare("far", Long.class).reference("", DIES_WITH_TARGET)),
        "ties nothing");
    assertRefused(
        INVALID, () -> worldWith(i -> i.declare(Aim.class).reference("also")), "Entity field");
  }

  @Test
  void eachOfAFamilyIsToldOnceWhileAllCanStillBeRead() {
    Entity root = world.spawn();
    Entity child = childOf(root);
    Entity other = world.spawn();
    List<Entity> ropes =
        Stream.of(new Rope(child, child), new Rope(root, other), new Rope(other, root))
            .map(world::spawn)
            .toList();
    onDespawn =
        entity -> {
          assertThat(world.get(child, "parent")).isEqualTo(root);
          told.add(entity);
        };

    world.despawn(root);

    assertThat(told).hasSize(5).contains(root, child).containsAll(ropes);
    assertThat(world.group()).containsExactly(other);
    assertThat(ropesFrom.targets()).isEmpty();
  }

  @Test
  void whatAHookDespawnsOrTiesToTheDyingDiesToo() {
    Entity root = world.spawn();
    Entity child = childOf(root);
    Entity friend = world.spawn();
    childOf(friend);
    onDespawn =
        entity -> {
          told.add(entity.id());
          if (entity.equals(child)) {
            world.despawn(friend);
            childOf(root);
          }
        };
    world.despawn(root);
    assertThat(told).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L);
    assertThat(world.getEntityCount()).isZero();
  }

  @Test
  void aDespawnThatAHookTakesBackDoesNotHappen() {
    Entity spared = world.spawn();
    onDespawn = entity -> failAtomically(world, () -> world.despawn(spared));
    world.despawn(world.spawn());
    assertThat(world.group()).containsExactly(spared);
  }

  @Test
  void aHookThatThrowsOrNeverRestsDespawnsNothing() {
    Entity root = world.spawn();
    onDespawn =
        entity -> {
          world.spawn();
          throw WorldException.conflict("Kept.");
        };
    assertRefused(CONFLICT, () -> world.despawn(root), "Kept.");
    onDespawn = this::childOf;
    assertRefused(LIMIT, () -> world.despawn(root), "keep spawning");
    assertThat(world.group()).containsExactly(root);
  }

  @Test
  void aChainOf100000IsCopiedDespawnedAndRestored() {
    Entity root = world.spawn();
    Entity last = root;
    for (int i = 1; i < 100_000; i++) {
      last = childOf(last);
    }
    Entity copy = world.copy(root);
    failAtomically(world, () -> world.despawn(copy));
    world.despawn(root);
    assertThat(world.getEntityCount()).isEqualTo(100_000);
    assertThat(world.family(copy)).hasSize(100_000);
  }

  @Test
  void aChainOf100000ThatAlternatesBetweenHooksAndReferencesIsDespawned() {
    for (int i = 0; i < 50_000; i++) {
      childOf(world.spawn());
    }
    onDespawn =
        entity -> {
          if (world.contains(entity, "parent")) {
            world.despawn(new Entity(entity.id() + 1));
          }
        };
    world.despawn(new Entity(1));
    assertThat(world.getEntityCount()).isZero();
  }

  @Test
  void aCopyPointsInsideItselfAndKeepsWhatPointsOutside() {
    Entity outsider = world.spawn();
    Entity root = world.blueprint().key("root").set("parent", outsider).spawn();
    Entity a = childOf(root);
    Entity b = childOf(root);
    children.move(b, 0);
    world.set(root, new Aim(outsider, List.of(root, a, outsider)));
    Entity inner = world.spawn(new Rope(a, b));
    world.spawn(new Rope(a, outsider));
    world
        .observe("aim")
        .onAdd(change -> told.add(change.getCurrent().getOrNull(world.store(Aim.class))));
    assertThat(world.family(root)).containsExactly(root, b, a, inner);

    Entity copy = world.copy(root);
    world.flush();

    List<Entity> family = world.family(copy);
    assertThat(family).hasSize(4).doesNotContain(root, a, b, inner);
    assertThat(world.get(family.get(3), Rope.class))
        .isEqualTo(new Rope(family.get(2), family.get(1)));
    assertThat(told).containsExactly(new Aim(outsider, List.of(copy, family.get(2), outsider)));
    assertThat(children.holders(outsider)).containsExactly(root, copy);
    assertThat(world.keyOf(copy)).isNull();
    assertThat(world.getEntityCount()).isEqualTo(10);
  }

  @Test
  void aCopyThatIsRefusedLeavesNoTrace() {
    Entity root = world.blueprint().key("root").spawn();
    childOf(root);
    assertRefused(
        CONFLICT, () -> world.blueprint().key("root").set("name", "twin").copy(root), "'root'");
    assertThat(world.getComponents().typeOf("name")).isNull();
    assertThat(world.spawn()).isEqualTo(new Entity(3));
  }
}
