package dev.orrery.ecs.internal.snapshots;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A world's data, apart from any world. Nobody changes its lists or arrays once it is made.
 * Strings, lists and json values are immutable, so it shares those with the worlds.
 *
 * @param format the version that it was read from, or else the newest
 * @param parts in the order of the format
 * @param extras the bytes that callers keep with it, by name
 */
public record WorldImage(
    int format,
    long seed,
    boolean strict,
    List<WorldState.Saved> parts,
    SortedMap<String, Extra> extras) {
  /** A caller's bytes, and the version that it gave them. */
  @SuppressWarnings("ArrayRecordComponent") // Images are never compared.
  public record Extra(int version, byte[] bytes) {}

  public <T extends WorldState.Saved> T part(Class<T> type) {
    return parts.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  public WorldImage withSeed(long other) {
    return new WorldImage(format, other, strict, parts, extras);
  }

  public WorldImage withExtra(String name, Extra extra) {
    SortedMap<String, Extra> more = new TreeMap<>(extras);
    more.put(name, extra);
    return new WorldImage(format, seed, strict, parts, more);
  }
}
