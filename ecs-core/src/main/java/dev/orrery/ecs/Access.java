package dev.orrery.ecs;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What a system has declared, by folded names.
 *
 * @param reads includes all that it writes
 */
record Access(String system, Set<String> reads, Set<String> writes, boolean commands) {
  static Access none(String system) {
    return new Access(system, Set.of(), Set.of(), false);
  }

  Access andReads(Collection<String> names) {
    return new Access(system, union(reads, names), writes, commands);
  }

  Access andWrites(Collection<String> names) {
    return new Access(system, union(reads, names), union(writes, names), commands);
  }

  Access andCommands() {
    return new Access(system, reads, writes, true);
  }

  /** Whether a later system could tell if it ran beside this one. */
  boolean conflictsWith(Access later) {
    return commands
        || !Collections.disjoint(writes, later.reads)
        || !Collections.disjoint(reads, later.writes);
  }

  static Set<String> union(Set<String> folded, Collection<String> names) {
    Set<String> all = new HashSet<>(folded);
    for (String name : names) {
      Names.checkName("component", name);
      all.add(Names.fold(name));
    }
    return all;
  }
}
