package dev.orrery.ecs.internal.snapshots;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Migration;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Upgrade;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The definitions of a world's components, resources or events.
 *
 * @param entries by index; null where one was deleted, as the next new one takes that place
 */
record SavedSchema(List<@Nullable Entry> entries) {
  /** A definition; {@code bound} if Java code used it through a class. */
  record Entry(String name, ValueType type, boolean declared, boolean bound) {}

  static SavedSchema of(Schema schema) {
    List<@Nullable Entry> entries = new ArrayList<>();
    for (Definition definition : schema.definitions()) {
      while (entries.size() < definition.index) {
        entries.add(null);
      }
      entries.add(
          new Entry(definition.name, definition.type, definition.declared, definition.isBound()));
    }
    return new SavedSchema(entries);
  }

  /** The refusal of a value that cannot be saved. */
  static WorldException opaque(String what, Definition definition) {
    return WorldException.conflict(
        "Cannot take a snapshot: %s holds a Java object that has no form as data, as %s."
            .formatted(what, definition.whyOpaque()));
  }

  /** The type at an index that is in use. */
  ValueType typeAt(int index) {
    return requireNonNull(entries.get(index)).type;
  }

  void writeTo(SnapshotOutput out) {
    out.<@Nullable Entry>list(
        entries,
        entry -> {
          out.flag(entry != null);
          if (entry != null) {
            out.text(entry.name);
            TypeFormat.write(out, entry.type);
            out.flag(entry.declared);
            out.flag(entry.bound);
          }
        });
  }

  static SavedSchema read(SnapshotInput in, String what) {
    Set<String> names = new HashSet<>();
    return new SavedSchema(
        in.<@Nullable Entry>list(() -> in.flag() ? readEntry(in, what, names) : null));
  }

  private static Entry readEntry(SnapshotInput in, String what, Set<String> names) {
    String name = in.text();
    Names.checkName(what, name);
    SnapshotInput.require(names.add(Names.fold(name)), "a " + what + " is there twice");
    in.charge(4L * SnapshotInput.OBJECT_BYTES);
    return new Entry(name, TypeFormat.read(in), in.flag(), in.flag());
  }

  /** Where the values of a saved definition go. */
  record Target(Definition definition, ValueType savedType, Upgrade upgrade) {
    private boolean isUnchangedSince(Entry saved) {
      return definition.name.equalsIgnoreCase(saved.name)
          && definition.type.equals(saved.type)
          && !upgrade.converts();
    }

    Migration.Rows rows(Object[] arrays, int size) {
      return new Migration.Rows(savedType, arrays, size, upgrade);
    }
  }

  /**
   * Gives each saved definition its old index, and puts those that are new after them.
   *
   * @return for each entry, its target; null for one that was deleted or dropped
   */
  List<@Nullable Target> restoreTo(Schema schema, WorldImage image, boolean sameModules) {
    Map<String, Integer> versions = image.part(SystemsState.Installed.class).modules();
    List<@Nullable Target> targets = new ArrayList<>();
    List<@Nullable Definition> definitions = new ArrayList<>();
    Set<String> saved = new HashSet<>();
    for (Entry entry : entries) {
      Target target =
          entry == null
              ? null
              : define(schema, entry, schema.changes.of(entry.name, versions), sameModules);
      if (target != null && !saved.add(target.definition.folded)) {
        throw WorldException.conflict(
            "Cannot restore the snapshot: two of its %ss would be named '%s'. Rename or drop one."
                .formatted(schema.what, target.definition.name));
      }
      schema.changes.altered |=
          entry != null && (target == null || !target.isUnchangedSince(entry));
      targets.add(target);
      definitions.add(target == null ? null : target.definition);
    }
    for (Definition installed : schema.definitions()) {
      boolean deleted = sameModules && !installed.isBound();
      if (!saved.contains(installed.folded) && !deleted) {
        definitions.add(installed);
      }
    }
    schema.restore(definitions);
    return targets;
  }

  private static @Nullable Target define(
      Schema schema, Entry entry, Upgrade upgrade, boolean sameModules) {
    String name = upgrade.name();
    if (name == null) {
      return null;
    }
    ValueType type = upgrade.type(entry.type);
    Definition definition = schema.find(name);
    if (definition == null) {
      definition = name.startsWith("_") ? new Definition(name, type) : schema.draft(name, type);
    } else if (!upgrade.converts()) {
      definition.type =
          definition.isBound() ? definition.type : merge(type, definition.type, sameModules);
      Migration.check(schema.what, name, type, definition.type);
    }
    definition.declared |= entry.declared;
    definition.boundBefore = entry.bound;
    return new Target(definition, entry.type, upgrade);
  }

  /** What a module sets up by name may since have gained fields, in the world or in the module. */
  private static ValueType merge(ValueType saved, ValueType installed, boolean sameModules) {
    if (saved.extendsType(installed)) {
      return saved;
    }
    boolean structs = saved.kind == Type.Kind.STRUCT && installed.kind == Type.Kind.STRUCT;
    if (structs && saved.widen(installed).extendsType(installed)) {
      return saved.widen(installed);
    }
    return sameModules ? saved : installed;
  }
}
