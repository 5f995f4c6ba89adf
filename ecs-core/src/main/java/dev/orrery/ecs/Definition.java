package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a world knows about one component or resource. */
final class Definition {
  final String name;
  final String folded;

  /** Its place in the schema. It may be used again after the definition is deleted. */
  int index = -1;

  Type type;

  /** An inferred struct grows by being written; a declared one only by being declared again. */
  boolean declared;

  /** The classes through which Java code uses it. With any, it can neither grow nor be deleted. */
  final List<Binding> bindings = new ArrayList<>(0);

  /** Whether the constructor of any of those may refuse a value. */
  boolean validated;

  final List<Strand> strands = new ArrayList<>(0);

  /** A class used it in the world of a snapshot, and is taken to come back. */
  boolean boundBefore;

  /** Supplies the fields that a value leaves out; null for zeros. */
  @Nullable Object defaultValue;

  boolean hidden;
  boolean readOnly;

  /** The folded names of the hidden components that a filter asks for by naming this one. */
  final Set<String> reveals = new HashSet<>();

  /** Null for a component that no module guards, so that it pays nothing. */
  @Nullable Hooks hooks;

  /** The table that an entity was last spawned into with it. */
  @Nullable Table lastHome;

  Definition(String name, Type type) {
    this.name = name;
    this.folded = Names.fold(name);
    this.type = type;
  }

  /** Adds or removes a binding. */
  void bind(Binding binding, boolean on) {
    if (on) {
      bindings.add(binding);
    } else {
      bindings.remove(binding);
    }
    validated = bindings.stream().anyMatch(each -> each.validating);
  }

  boolean isBound() {
    return boundBefore || !bindings.isEmpty();
  }
}
