package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.values.Binding;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that modules have attached to a world's components and despawns. */
public final class ModuleHooks {
  /** In the order declared. */
  public final List<ReferenceIndex> references = new ArrayList<>();

  public final List<Consumer<Entity>> despawnHooks = new ArrayList<>();

  private final IdentityHashMap<Definition, Hooks> byComponent = new IdentityHashMap<>();

  /** Null for a component that no module guards. */
  public @Nullable Hooks find(Definition definition) {
    return byComponent.get(definition);
  }

  /** The hooks of a component, which is guarded from now on. */
  public Hooks guard(Definition definition, Binding binding) {
    Hooks hooks = byComponent.computeIfAbsent(definition, key -> new Hooks(definition, binding));
    if (hooks.binding != binding) {
      throw WorldException.conflict(
          "Cannot guard %s through two classes. Use the one that declared it."
              .formatted(definition.name));
    }
    definition.guarded = true;
    return hooks;
  }
}
