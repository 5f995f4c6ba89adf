package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a module has attached to one component: checks, indexes and reactions. */
final class Hooks {
  final List<BiConsumer<Entity, Object>> checks = new ArrayList<>();
  final List<Declaration.OnWrite<Object>> reactions = new ArrayList<>();
  final List<Reference> references = new ArrayList<>();
  @Nullable Unique<?> unique;
  boolean fixedAtSpawn;
  final Binding binding;

  Hooks(Binding binding) {
    this.binding = binding;
  }

  /** A change that has passed its checks. There is nothing before it if it adds the component. */
  record Passage(Hooks hooks, long id, @Nullable Write before, Write after) {}

  /** Whether a write may lead to other writes, and so cannot happen in an open query. */
  boolean mayWrite() {
    return !reactions.isEmpty();
  }

  /** Runs every check on these writes before any of them is applied. */
  static List<Passage> admit(Engine engine, long id, List<Write> writes, boolean spawning) {
    List<Passage> passages = List.of();
    for (Write write : writes) {
      Hooks hooks = write.definition.hooks;
      if (hooks == null) {
        continue;
      }
      Column column = engine.column(id, write.definition);
      int row = Locations.row(engine.storage.locations.get(id));
      if (!write.changesNothing(column, row)) {
        try {
          hooks.check(engine, id, write, column == null && (spawning || engine.isBeingSpawned(id)));
        } catch (WorldException refusal) {
          throw refusal.within(List.of(write.definition.name));
        }
        passages = passages.isEmpty() ? new ArrayList<>() : passages;
        Write before = column == null ? null : Write.copyOf(column, row, target -> target);
        passages.add(new Passage(hooks, id, before, write));
      }
    }
    return passages;
  }

  private void check(Engine engine, long id, Write write, boolean atSpawn) {
    if (fixedAtSpawn && !atSpawn) {
      throw WorldException.invalid(
          "Cannot change %s of entity %d: it is fixed at spawn. Spawn a new entity instead."
              .formatted(write.definition.name, id));
    }
    if (write.isRemoval()) {
      return;
    }
    Object value = Binder.present(write.definition.name, valueOf(write));
    Entity entity = new Entity(id);
    String outer = engine.guard.noWrites;
    engine.guard.noWrites = "a check only reads. Write in onWrite.";
    try {
      for (BiConsumer<Entity, Object> check : checks) {
        check.accept(entity, value);
      }
    } finally {
      engine.guard.noWrites = outer;
    }
    for (Reference reference : references) {
      reference.check(write);
    }
    if (unique != null) {
      unique.check(id, value);
    }
  }

  /** Notes the value of a spawn that waits, so that a lookup finds it. */
  void expect(long id, Write write, Commands commands) {
    if (unique != null) {
      unique.expect(id, valueOf(write), commands);
    }
  }

  void reindex(long id, @Nullable Write before, @Nullable Write after) {
    for (Reference reference : references) {
      reference.retarget(id, reference.targetOf(before), reference.targetOf(after));
    }
    if (unique != null) {
      unique.replace(id, valueOf(before), valueOf(after));
    }
  }

  /** Takes an entity that is about to die out of the indexes. */
  void unindex(long id, Column column, int row) {
    for (Reference reference : references) {
      reference.retarget(id, ((long[]) column.arrays[reference.leaf])[row], 0);
    }
    if (unique != null) {
      unique.replace(id, binding.codec().read(column.arrays, row), null);
    }
  }

  @Nullable Object valueOf(@Nullable Write write) {
    return write == null || write.isRemoval() ? null : binding.codec().read(write.row(), 0);
  }
}
