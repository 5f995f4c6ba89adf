package dev.orrery.service.internal.memory;

import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.WorldAccess;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of the bytes that a world holds.
 *
 * @param arrays its columns, which a snapshot copies
 * @param objects its strings, lists and definitions, which a snapshot shares
 */
record WorldSize(long arrays, long objects) {
  static WorldSize of(World world, @Nullable Object definitions) {
    WorldAccess access = world.access();
    return new WorldSize(
        access.arrayBytes(), access.objectBytes() + WorldAccess.bytesOf(definitions));
  }

  long total() {
    return arrays + objects;
  }
}
