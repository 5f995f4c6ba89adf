package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which tables a query or an observer takes in. It holds folded names, not definitions, so it may
 * name a component that does not exist yet and reading never changes the schema.
 */
public record Filter(
    List<String> with,
    List<String> without,
    List<String> including,
    List<List<String>> choices,
    boolean includesHidden) {
  public static final Filter ALL = new Filter(List.of(), List.of(), List.of(), List.of(), false);

  public Filter andWith(List<String> names) {
    return new Filter(join(with, names), without, including, choices, includesHidden);
  }

  public Filter andWithout(List<String> names) {
    return new Filter(with, join(without, names), including, choices, includesHidden);
  }

  public Filter andIncluding(List<String> names) {
    return new Filter(with, without, join(including, names), choices, includesHidden);
  }

  public Filter andWithAny(List<String> names) {
    List<List<String>> more = Stream.concat(choices.stream(), Stream.of(fold(names))).toList();
    return new Filter(with, without, including, more, includesHidden);
  }

  public Filter andIncludingHidden() {
    return new Filter(with, without, including, choices, true);
  }

  /** This filter with the other's demands too. It takes in no more hidden entities than before. */
  public Filter narrowedBy(Filter other) {
    Filter both = andWith(other.with).andWithout(other.without);
    for (List<String> choice : other.choices) {
      both = both.andWithAny(choice);
    }
    return both;
  }

  /** The filter with these names no longer required. */
  public Filter optional(List<String> names) {
    List<String> required = new ArrayList<>(with);
    required.removeAll(fold(names));
    return new Filter(List.copyOf(required), without, including, choices, includesHidden);
  }

  public static List<String> fold(Collection<String> names) {
    return names.stream().map(Names::fold).distinct().toList();
  }

  private static List<String> join(List<String> old, List<String> more) {
    return fold(Stream.concat(old.stream(), more.stream()).toList());
  }

  public boolean matches(Table table) {
    return matches(table.archetype);
  }

  public boolean matches(List<Definition> archetype) {
    int found = 0;
    for (Definition definition : archetype) {
      if (without.contains(definition.folded)) {
        return false;
      } else if (with.contains(definition.folded)) {
        found++;
      } else if (definition.hidden && !asksFor(definition.folded, archetype)) {
        return false;
      }
    }
    for (List<String> choice : choices) {
      if (archetype.stream().noneMatch(definition -> choice.contains(definition.folded))) {
        return false;
      }
    }
    return found == with.size();
  }

  private boolean asksFor(String hidden, List<Definition> archetype) {
    return includesHidden
        || including.contains(hidden)
        || archetype.stream()
            .anyMatch(named -> with.contains(named.folded) && named.reveals.contains(hidden));
  }
}
