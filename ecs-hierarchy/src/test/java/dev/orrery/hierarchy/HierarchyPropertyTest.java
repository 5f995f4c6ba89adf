package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies seeded random operations to a world and to a {@link Model}, and compares the two. */
class HierarchyPropertyTest extends Fixture {
  record Aim(Entity target) {}

  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private Model model = new Model();
  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, 16);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theWorldAgreesWithThePlainModel(int seed) {
    random = new Random(seed * 7919L);
    // Half the runs start at the greatest depth, which chance alone would never reach.
    Entity last = null;
    for (int i = 0; i < (seed % 2 == 0 ? 33 : 1); i++) {
      Model.Node node = new Model.Node();
      node.parent = last;
      model.add(node);
      last = world.blueprint().set("parent", last).spawn();
    }
    for (int step = 0; step < 300; step++) {
      if (random.nextInt(10) == 0) {
        failAtomically();
      } else {
        operate();
      }
      compareStructure();
      if (random.nextInt(3) == 0) {
        world.flush();
        compareTransforms();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aRestoredWorldHasTheFutureOfTheOriginal(int seed) {
    assertThat(history(seed, true)).isEqualTo(history(seed, false));
  }

  /** The checksum and the order of iteration after each step. */
  private List<Object> history(int seed, boolean restoring) {
    World.Builder builder = World.builder().module(new HierarchyModule());
    use(builder.build());
    model = new Model();
    random = new Random(seed);
    List<Object> history = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      operate();
      if (random.nextInt(15) == 0) {
        world.tick();
        if (restoring) {
          ByteArrayOutputStream file = new ByteArrayOutputStream();
          world.snapshot().writeTo(file);
          use(builder.restore(Snapshot.read(new ByteArrayInputStream(file.toByteArray()))));
          compareStructure();
        }
      }
      history.add(world.checksum());
      world.group().includingHidden().each(history::add);
    }
    return history;
  }

  private void use(World next) {
    world = next;
    hierarchy = Hierarchy.of(next);
  }

  private void failAtomically() {
    Model before = model.copy();
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      IntStream.range(0, 5).forEach(i -> operate());
                      throw new Abandoned();
                    }))
        .isInstanceOf(Abandoned.class);
    model = before;
  }

  private void operate() {
    int choice = random.nextInt(100);
    if (choice < 15 || model.nodes.isEmpty()) {
      assertThat(world.spawn()).isEqualTo(model.add(new Model.Node()));
      return;
    }
    Entity entity = pick();
    Entity other = pick();
    Entity otherOrNull = random.nextInt(5) == 0 ? null : other;
    Model.Node node = model.nodes.get(entity);
    if (choice < 30) {
      if (agree(
          model.mayParent(entity, otherOrNull), () -> hierarchy.setParent(entity, otherOrNull))) {
        model.setParent(entity, otherOrNull);
      }
    } else if (choice < 45) {
      int index = random.nextInt(5) - 1;
      if (agree(
          model.mayParent(entity, other), () -> hierarchy.insertChild(other, entity, index))) {
        model.insert(other, entity, index);
      }
    } else if (choice < 52) {
      boolean allowed = model.mayTie(entity, otherOrNull, node.link);
      if (agree(allowed, () -> hierarchy.setLinkedTo(entity, otherOrNull))) {
        node.link = otherOrNull;
      }
    } else if (choice < 58) {
      patchBothTies(entity, other, pick());
    } else if (choice < 68) {
      node.disabled = random.nextInt(3) == 0;
      hierarchy.setEnabled(entity, !node.disabled);
    } else if (choice < 86) {
      node.transform = random.nextInt(5) == 0 ? null : new Transform(any(9), any(720), any(1.3));
      world.set(entity, "transform", node.transform);
    } else if (choice < 90) {
      node.aim = other;
      world.set(entity, new Aim(other));
    } else if (choice < 91) {
      hierarchy.removeChildren(entity);
      model.children(entity).forEach(child -> model.setParent(child, null));
    } else if (choice < 92) {
      makePrefab(entity, node);
    } else if (choice < 96 && model.nodes.size() < 60) {
      hierarchy.instantiate(entity);
      model.copyFamily(entity, node.prefab);
    } else {
      world.despawn(entity);
      model.despawn(entity);
    }
    model.spreadPrefabs();
  }

  private void patchBothTies(Entity entity, Entity parent, Entity owner) {
    Model.Node node = model.nodes.get(entity);
    Map<String, Object> ties = new LinkedHashMap<>();
    ties.put("linkedTo", owner);
    ties.put("parent", parent);
    boolean allowed = model.mayParent(entity, parent) && model.mayTie(entity, owner, node.link);
    if (agree(allowed, () -> world.patch(entity, ties))) {
      model.setParent(entity, parent);
      node.link = owner;
    }
  }

  private void makePrefab(Entity entity, Model.Node node) {
    hierarchy.makePrefab(entity);
    node.prefab = true;
    if (node.parent != null && !model.nodes.get(node.parent).prefab) {
      node.parent = null;
    }
    if (node.link != null && !model.nodes.get(node.link).prefab) {
      node.link = null;
    }
  }

  private static boolean agree(boolean allowed, Runnable operation) {
    if (allowed) {
      operation.run();
    } else {
      assertRefused(WorldException.Kind.CONFLICT, "Cannot set", operation::run);
    }
    return allowed;
  }

  private Entity pick() {
    return model.order.get(random.nextInt(model.order.size()));
  }

  private Vec3 any(double bound) {
    return new Vec3(
        random.nextDouble(-bound, bound),
        random.nextDouble(-bound, bound),
        random.nextDouble(-bound, bound));
  }

  private void compareStructure() {
    assertThat(world.group().includingHidden().toList())
        .isEqualTo(List.copyOf(model.nodes.keySet()));
    Set<Entity> inactive = model.inactive();
    model.nodes.forEach(
        (entity, node) ->
            assertThat(
                    Arrays.asList(
                        entity,
                        hierarchy.parent(entity),
                        hierarchy.linkedTo(entity),
                        hierarchy.children(entity),
                        hierarchy.linked(entity),
                        hierarchy.isActive(entity),
                        hierarchy.isPrefab(entity),
                        world.getOrNull(entity, Aim.class)))
                .isEqualTo(
                    Arrays.asList(
                        entity,
                        node.parent,
                        node.link,
                        model.children(entity),
                        model.linked(entity),
                        !inactive.contains(entity),
                        node.prefab,
                        node.aim == null ? null : new Aim(node.aim))));
  }

  private void compareTransforms() {
    model.nodes.forEach(
        (entity, node) -> {
          WorldTransform actual = world.getOrNull(entity, WorldTransform.class);
          assertThat(actual == null).isEqualTo(node.transform == null);
          if (actual != null) {
            Vec3 got = actual.toWorld(new Vec3(1, 2, 3));
            Vec3 wanted = model.toWorld(entity, 1, 2, 3);
            assertThat(new double[] {got.x(), got.y(), got.z()})
                .containsExactly(new double[] {wanted.x(), wanted.y(), wanted.z()}, within(1e-9));
          }
        });
  }
}
