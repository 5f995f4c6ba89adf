package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Bindings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a module has attached to one component: checks, indexes and reactions. */
public final class Hooks {
  /** Is told the value after and before a write. Either is null if the component is missing. */
  public interface Reaction {
    void accept(Entity entity, @Nullable Object value, @Nullable Object old);
  }

  /** A write that has passed its checks. There is nothing before it if it adds the component. */
  record CheckedWrite(
      Hooks hooks, long id, @Nullable ComponentValue before, ComponentValue after) {}

  public final Binding binding;
  public final List<BiConsumer<Entity, Object>> checks = new ArrayList<>();
  public final List<Reaction> reactions = new ArrayList<>();
  public final List<ReferenceIndex> references = new ArrayList<>();
  public @Nullable UniqueIndex unique;
  public boolean fixedAtSpawn;

  private final Definition definition;

  Hooks(Definition definition, Binding binding) {
    this.definition = definition;
    this.binding = binding;
  }

  /** Whether a write may lead to other writes, and so cannot happen in an open query. */
  boolean reacts() {
    return !reactions.isEmpty();
  }

  /** Refuses a write, before anything has changed. */
  void check(ThreadGuard guard, long id, ComponentValue written, boolean atSpawn) {
    if (fixedAtSpawn && !atSpawn) {
      throw WorldException.invalid(
          "Cannot change %s of entity %d: it is fixed at spawn. Spawn a new entity instead."
              .formatted(definition.name, id));
    }
    if (written.isRemoval()) {
      return;
    }
    Object value = Bindings.present(definition.name, decode(written));
    Entity entity = new Entity(id);
    guard.refusingWrites(
        "a check only reads. Write in onWrite.",
        () -> checks.forEach(check -> check.accept(entity, value)));
    for (ReferenceIndex reference : references) {
      reference.check(written);
    }
    if (unique != null) {
      unique.check(id, value);
    }
  }

  void reindex(long id, @Nullable ComponentValue before, @Nullable ComponentValue after) {
    for (ReferenceIndex reference : references) {
      reference.retarget(id, reference.targetOf(before), reference.targetOf(after));
    }
    if (unique != null) {
      unique.replace(id, decode(before), decode(after));
    }
  }

  /** Takes an entity that is about to die out of the indexes. */
  void unindex(long id, Column column, int row) {
    for (ReferenceIndex reference : references) {
      reference.retarget(id, ((long[]) column.arrays[reference.leaf])[row], 0);
    }
    if (unique != null) {
      unique.replace(id, binding.codec().read(column.arrays, row), null);
    }
  }

  @Nullable Object decode(@Nullable ComponentValue value) {
    return value == null || value.isRemoval() ? null : binding.codec().read(value.row(), 0);
  }
}
