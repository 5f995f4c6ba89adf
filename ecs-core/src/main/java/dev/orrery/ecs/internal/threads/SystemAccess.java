package dev.orrery.ecs.internal.threads;

import dev.orrery.ecs.internal.values.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What a system has declared, by folded names.
 *
 * @param reads includes all that it writes
 */
public record SystemAccess(String system, Set<String> reads, Set<String> writes, boolean commands) {
  public static SystemAccess none(String system) {
    return new SystemAccess(system, Set.of(), Set.of(), false);
  }

  public SystemAccess andReads(Collection<String> names) {
    return new SystemAccess(system, union(reads, names), writes, commands);
  }

  public SystemAccess andWrites(Collection<String> names) {
    return new SystemAccess(system, union(reads, names), union(writes, names), commands);
  }

  public SystemAccess andCommands() {
    return new SystemAccess(system, reads, writes, true);
  }

  /** Whether a later system could tell if it ran beside this one. */
  public boolean conflictsWith(SystemAccess later) {
    return commands
        || !Collections.disjoint(writes, later.reads)
        || !Collections.disjoint(reads, later.writes);
  }

  public static Set<String> union(Set<String> folded, Collection<String> names) {
    Set<String> all = new HashSet<>(folded);
    for (String name : names) {
      Names.checkName("component", name);
      all.add(Names.fold(name));
    }
    return all;
  }
}
