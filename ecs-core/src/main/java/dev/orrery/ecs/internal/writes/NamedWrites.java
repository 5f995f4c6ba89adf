package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks values that are given by name, in their plain form or as in JSON, and writes them. */
public final class NamedWrites {
  private final ThreadGuard guard;
  private final Storage storage;
  private final Schema schema;
  private final Coercion coercion;
  private final Writer writer;

  public NamedWrites(
      ThreadGuard guard, Storage storage, Schema schema, Coercion coercion, Writer writer) {
    this.guard = guard;
    this.storage = storage;
    this.schema = schema;
    this.coercion = coercion;
    this.writer = writer;
  }

  /** Adds or replaces a component; null removes it. */
  public void set(long id, String name, @Nullable Object value) {
    ParallelScope split = guard.postponing();
    if (split != null) {
      split.postpone(() -> set(id, name, value));
    } else {
      writer.write(id, check(Collections.singletonMap(name, value), definition -> null));
    }
  }

  /** Sets several components. Fields that a value leaves out keep what they hold. */
  public void patch(long id, Map<String, ? extends @Nullable Object> components) {
    ParallelScope split = guard.postponing();
    if (split != null) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>(components);
      split.postpone(() -> patch(id, copy));
      return;
    }
    writer.patch(
        id,
        check(components, definition -> storage.read(id, definition)),
        written -> patchOfRest(id, components, written));
  }

  private @Nullable Runnable patchOfRest(
      long id, Map<String, ? extends @Nullable Object> components, List<ComponentValue> written) {
    Map<String, @Nullable Object> rest = new LinkedHashMap<>(components);
    written.forEach(value -> rest.keySet().removeIf(value.definition.name::equalsIgnoreCase));
    return rest.isEmpty() ? null : () -> patch(id, rest);
  }

  /**
   * Checks values, of which null is a removal. Nothing changes, not even the schema.
   *
   * @param current gives the plain value whose fields stand in for those left out, or null
   */
  List<ComponentValue> check(
      Map<String, ? extends @Nullable Object> values,
      Function<Definition, @Nullable Object> current) {
    List<ComponentValue> checked = new ArrayList<>(values.size());
    for (Map.Entry<String, ? extends @Nullable Object> entry : values.entrySet()) {
      if (schema.changes.isDropped(entry.getKey())) {
        continue;
      }
      guard.checkWrite(Names.fold(schema.changes.currentName(entry.getKey())), entry.getKey());
      Definition known = schema.find(entry.getKey());
      if (known != null) {
        known.checkNotReadOnly();
      }
      if (entry.getValue() != null) {
        schema.stage(entry.getKey(), entry.getValue(), current, coercion).addOnceTo(checked);
      } else if (known != null) {
        ComponentValue.removal(known).addOnceTo(checked);
      } else {
        schema.checkInferable(entry.getKey());
      }
    }
    return checked;
  }
}
