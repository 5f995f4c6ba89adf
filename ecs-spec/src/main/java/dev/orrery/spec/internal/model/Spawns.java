package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.rules.SpawnAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entry point for spawning entity specs, both from a request and from a rule's {@code spawn}
 * action.
 */
final class Spawns implements SpawnAction {
  private final Context context;
  private final World world;
  private final PrefabCatalog prefabs;
  private final int maxEntities;
  private final MemoryGuard memory;

  Spawns(Context context, PrefabCatalog prefabs, int maxEntities, MemoryGuard memory) {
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
          SpawnPlan.Run run = newRun(context.occasions().inWrite("entity specs"), skipped -> {});
          List<EvaluatedSpec> batches = new ArrayList<>();
          for (EntitySpec spec : specs) {
            run.onSkip =
                reason ->
                    context
                        .warnings()
                        .add(
                            spec.node(),
                            reason
                                + " So some entities lack it. Use coalesce, or a rule under setup, which can read other entities.");
            batches.add(new SpawnPlan(context, spec, prefabs, null).evaluate(run));
          }
          context.work().release();
          return new RequestSpawner(world, prefabs, upsert, maxEntities, memory).spawn(batches);
        });
  }

  @Override
  public Compiled compile(Node node, Scope scope, Consumer<String> onSkip) {
    return new RuleSpawn(this, node, scope, onSkip);
  }

  SpawnPlan plan(EntitySpec spec, Scope rule) {
    return new SpawnPlan(context, spec, prefabs, rule);
  }

  SpawnPlan.Run newRun(long stream, Consumer<String> onSkip) {
    return new SpawnPlan.Run(stream, onSkip, maxEntities);
  }

  /**
   * Spawns a rule's batch. A single entity that the bulk spawner can copy takes one engine write,
   * so it needs no transaction.
   */
  void spawn(EvaluatedSpec batch) {
    if (batch.count() == 1 && batch.bulkSpawner() != null) {
      batch
          .bulkSpawner()
          .spawn(
              batch.copy(0).allValues(),
              () ->
                  spawnAtomically(new EvaluatedSpec(batch.spec(), 1, batch.copies(), null), null)
                      .get(0));
      memory.afterSpawns();
    } else {
      spawnAtomically(batch, null);
    }
  }

  List<Entity> spawnAtomically(EvaluatedSpec batch, RequestSpawner.@Nullable Root root) {
    return world.atomically(
        () ->
            new RequestSpawner(world, prefabs, false, maxEntities, memory)
                .startingFrom(root)
                .spawn(List.of(batch)));
  }
}
