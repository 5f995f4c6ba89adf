package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.rules.Spawning;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The two ways by which entity specs are spawned: by a request, and by a rule. */
final class Spawns implements Spawning {
  private final Context context;
  private final World world;
  private final Prefabs prefabs;
  private final int maxEntities;
  private final MemoryGuard memory;

  Spawns(Context context, Prefabs prefabs, int maxEntities, MemoryGuard memory) {
    this.memory = memory;
    this.context = context;
    this.world = context.world();
    this.prefabs = prefabs;
    this.maxEntities = maxEntities;
  }

  List<Entity> spawn(List<EntitySpec> specs, boolean upsert) {
    return world.atomically(
        () -> {
          if (specs.stream().flatMap(EntitySpec::flatten).anyMatch(EntitySpec::hasExpressions)) {
            specs.forEach(spec -> spec.inferComponents(world));
          }
          Plan.Run run =
              new Plan.Run(context.occasions().inWrite("entity specs"), skipped -> {}, maxEntities);
          List<Batch> batches =
              specs.stream()
                  .map(spec -> new Plan(context, spec, prefabs, null).evaluate(run))
                  .toList();
          context.work().release();
          return new Spawner(world, prefabs, upsert, maxEntities, memory).spawn(batches);
        });
  }

  @Override
  public Supplier<Runnable> compile(Node node, Scope scope, Consumer<String> onSkip) {
    EntitySpec spec = EntitySpec.parse(node);
    try {
      spec.inferComponents(world);
    } catch (WorldException e) {
      throw new WorldException(
              e.getKind(), e.getMessage() + " components holds data; expressions go under set.")
          .within(e.getPath());
    }
    Plan plan = new Plan(context, spec, prefabs, scope);
    boolean fromPrefab = spec.flatten().anyMatch(inner -> inner.prefab() != null);
    LongSupplier streams = fromPrefab ? scope.unit().streams() : () -> 0;
    if (fromPrefab) {
      // All threads would share the code of a prefab.
      scope.unit().uses().bindToThread();
    }
    return () -> {
      Batch batch = plan.evaluate(new Plan.Run(streams.getAsLong(), onSkip, maxEntities));
      return () -> spawn(batch);
    };
  }

  /** A single entity of a known shape is one write, and needs no atomic write around it. */
  private void spawn(Batch batch) {
    if (batch.count() == 1 && batch.lookalikes() != null) {
      batch
          .lookalikes()
          .spawn(
              batch.copy(0).allValues(),
              () -> spawnAtomically(new Batch(batch.spec(), 1, batch.copies(), null)).get(0));
      memory.afterSpawns();
    } else {
      spawnAtomically(batch);
    }
  }

  private List<Entity> spawnAtomically(Batch batch) {
    return world.atomically(
        () -> new Spawner(world, prefabs, false, maxEntities, memory).spawn(List.of(batch)));
  }
}
