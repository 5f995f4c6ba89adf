package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.rules.Spawning;
import java.util.List;
import java.util.function.LongSupplier;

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
  public Prepared compile(Node node, Scope scope) {
    EntitySpec spec = EntitySpec.parse(node);
    try {
      spec.inferComponents(world);
    } catch (WorldException e) {
      throw new WorldException(
              e.getKind(), e.getMessage() + " components holds data; expressions go under set.")
          .within(e.getPath());
    }
    Plan plan = new Plan(context, spec, prefabs, scope);
    LongSupplier streams =
        spec.flatten().anyMatch(inner -> inner.prefab() != null) ? scope.unit().streams() : () -> 0;
    return onSkip -> {
      Batch batch = plan.evaluate(new Plan.Run(streams.getAsLong(), onSkip, maxEntities));
      return () ->
          world.atomically(
              () -> new Spawner(world, prefabs, false, maxEntities, memory).spawn(List.of(batch)));
    };
  }
}
