package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a world knows about one component or resource. */
public final class Definition {
  public final String name;
  public final String folded;

  /** Its place in the schema. It may be used again after the definition is deleted. */
  public int index = -1;

  public ValueType type;

  /** An inferred struct grows by being written; a declared one only by being declared again. */
  public boolean declared;

  /** The classes through which Java code uses it. With any, it can neither grow nor be deleted. */
  public final List<Binding> bindings = new ArrayList<>(0);

  /** Whether the constructor of any of those may refuse a value. */
  public boolean validated;

  /** Those of its fields that are read by entity. */
  final List<FieldArrays> fieldArrays = new ArrayList<>(0);

  /** A class used it in the world of a snapshot, and is taken to come back. */
  public boolean boundBefore;

  /** Supplies the fields that a value leaves out; null for zeros. */
  public @Nullable Object defaultValue;

  /** Whether Java code has asked for its store, and so may write subclasses of its class to it. */
  public boolean hasStore;

  public boolean hidden;
  public boolean readOnly;

  /** The folded names of the hidden components that a filter asks for by naming this one. */
  public final Set<String> reveals = new HashSet<>();

  /** Whether a module checks, indexes or reacts to its writes. */
  public boolean guarded;

  /** The value of a resource in plain form, and the type that it was set with; null before that. */
  @Nullable Object resource;

  @Nullable ValueType resourceType;

  public Definition(String name, ValueType type) {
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
    validated = bindings.stream().anyMatch(each -> each.traits.validating());
  }

  public boolean isBound() {
    return boundBefore || !bindings.isEmpty();
  }

  /** Which part of it has no form as data, and the way out. */
  public String whyOpaque() {
    return bindings.stream()
        .map(binding -> binding.traits.whyOpaque())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(
            "it was first written by name as a Java object. Remove it, use a record, or annotate its class with @AsData");
  }

  public void checkNotReadOnly() {
    if (readOnly) {
      throw Place.of(name)
          .refuse("it is read-only, as the world keeps it up to date. Change what it follows.");
    }
  }
}
