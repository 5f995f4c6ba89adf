package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MemoryTest {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  private final World world = World.builder().build();

  @Test
  void memoryReturnsAfterEveryWave() {
    world.observe(Position.class).onRemove((entity, old) -> {});
    Group all = world.group("position");
    world.addSystem("reap", tick -> all.each(world::despawn));
    wave(10);
    long before = retained(world);
    for (int i = 0; i < 20; i++) {
      wave(10_000);
    }
    assertThat(retained(world)).isLessThan(before + 1024);
  }

  private void wave(int size) {
    world.blueprint().set(new Position(0, 0)).spawn(size);
    for (int i = 0; i < size / 10; i++) {
      world.blueprint().key("k" + i).set(new Position(0, 0)).spawn();
    }
    world.tick();
  }

  @Test
  void aFailedWriteGivesItsMemoryBack() {
    world.observe(Position.class).onAdd((entity, position) -> {});
    Entity entity = world.spawn();
    long before = retained(world);
    failAtomically(
        world,
        () -> {
          world.set(entity, new Position(0, 0));
          world.blueprint().set(new Position(0, 0)).spawn(50_000);
        });
    world.flush();
    assertThat(retained(world)).isLessThan(before + 2048);
  }

  @Test
  void commandsThatGoToManyTablesReserveLittleInEach() {
    for (int i = 0; i < 500; i++) {
      world.blueprint().set(new Position(0, 0)).set("kind" + i, 1.0).spawn();
    }
    Group all = world.group("position");
    long before = retained(world);
    all.each(entity -> world.set(entity, new Velocity(1, 1)));
    assertThat(retained(world) - before).isLessThan(500 * 3000);
  }

  @Test
  void aMovingEntityTakesAtMost80Bytes() {
    for (int i = 0; i < 100_000; i++) {
      world.spawn(new Position(0, 0), new Velocity(1, 1));
    }
    assertThat(retained(world) / 100_000).isBetween(40L, 80L);
  }

  @Test
  void aReservedEntityTakesItsFieldsAnd16Bytes() {
    world.blueprint().set(new Position(0, 0)).set(new Velocity(0, 0)).reserve(100_000);
    assertThat(world.getEntityCount()).isZero();
    for (int i = 0; i < 100_000; i++) {
      world.spawn(new Position(0, 0), new Velocity(1, 1));
    }
    assertThat(retained(world) / 100_000).isEqualTo(48);
  }

  @Test
  void emptyTablesDoNotPileUp() {
    Entity entity = world.spawn();
    for (int step = 1; step < 4096; step++) {
      // A Gray code: each step reaches a set of components that no earlier one had.
      String name = "c" + Integer.numberOfTrailingZeros(step);
      world.set(entity, name, world.contains(entity, name) ? null : 1);
    }
    Group group = world.group("c11");
    assertThat(group.count()).isEqualTo(1);
    long crowded = retained(world);
    world.tick();
    assertThat(retained(world)).isLessThan(crowded / 10);
    world.set(entity, "c0", 2);
    assertThat(group.toList()).containsExactly(entity);
  }

  /** Roughly the bytes that the world reaches: arrays by capacity, collections by content. */
  private static long retained(World world) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> open = new ArrayList<>(List.of(world));
    long bytes = 0;
    while (!open.isEmpty()) {
      Object next = open.remove(open.size() - 1);
      if (next != null && seen.add(next)) {
        bytes += sizeOf(next);
        open.addAll(partsOf(next));
      }
    }
    return bytes;
  }

  private static long sizeOf(Object object) {
    Class<?> element = object.getClass().getComponentType();
    if (element == null) {
      return 16;
    }
    return (element == long.class || element == double.class ? 8L : 4L) * Array.getLength(object);
  }

  private static List<Object> partsOf(Object object) {
    List<Object> parts = new ArrayList<>();
    if (object instanceof Object[] array) {
      parts.addAll(Arrays.asList(array));
    } else if (object instanceof Collection<?> collection) {
      parts.addAll(collection);
    } else if (object instanceof Map<?, ?> map) {
      parts.addAll(map.keySet());
      parts.addAll(map.values());
    } else if (object.getClass().getPackageName().startsWith("dev.orrery.ecs")) {
      for (Field field : object.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          parts.add(read(field, object));
        }
      }
    }
    return parts;
  }

  private static Object read(Field field, Object object) {
    try {
      field.setAccessible(true);
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
