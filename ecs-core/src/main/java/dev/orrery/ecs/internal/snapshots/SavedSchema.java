package dev.orrery.ecs.internal.snapshots;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Migration;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The definitions of a world's components or resources.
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
  static WorldException opaque(String what) {
    return WorldException.conflict(
        "Cannot take a snapshot: %s holds a Java object that has no form as data. Remove it, or use a record of plain fields."
            .formatted(what));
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

  /** Gives each saved definition its old index, and puts those that are new after them. */
  List<@Nullable Definition> restoreTo(Schema schema, boolean sameModules) {
    List<@Nullable Definition> definitions = new ArrayList<>();
    Set<String> saved = new HashSet<>();
    for (Entry entry : entries) {
      definitions.add(entry == null ? null : define(schema, entry, sameModules));
      saved.add(entry == null ? "" : Names.fold(entry.name));
    }
    for (Definition installed : schema.definitions()) {
      boolean deleted = sameModules && !installed.isBound();
      if (!saved.contains(installed.folded) && !deleted) {
        definitions.add(installed);
      }
    }
    schema.restore(definitions);
    return definitions;
  }

  private static Definition define(Schema schema, Entry entry, boolean sameModules) {
    Definition definition = schema.find(entry.name);
    if (definition == null) {
      definition =
          entry.name.startsWith("_")
              ? new Definition(entry.name, entry.type)
              : schema.draft(entry.name, entry.type);
    } else if (!definition.isBound()) {
      definition.type = merge(entry.type, definition.type, sameModules);
    }
    Migration.check(schema.what, entry.name, entry.type, definition.type);
    definition.declared |= entry.declared;
    definition.boundBefore = entry.bound;
    return definition;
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
