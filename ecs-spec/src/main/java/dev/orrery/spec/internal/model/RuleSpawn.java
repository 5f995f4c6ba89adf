package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import dev.orrery.spec.internal.rules.SpawnAction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The compiled {@code spawn} action of a rule. It is an entity spec that may also have {@code
 * clone} and {@code as}.
 */
final class RuleSpawn implements SpawnAction.Compiled {
  private final Spawns spawns;
  private final World world;
  private final Consumer<String> onSkip;
  private final SpawnPlan plan;
  private final LongSupplier streams;
  private final @Nullable Term original;
  private final boolean named;
  private long reservedId;

  RuleSpawn(Spawns spawns, Node node, Scope scope, Consumer<String> onSkip) {
    Unit unit = scope.unit();
    this.spawns = spawns;
    this.world = unit.context().world();
    this.onSkip = onSkip;
    EntitySpec spec = EntitySpec.parseInRule(node);
    try {
      spec.inferComponents(world);
    } catch (WorldException e) {
      throw new WorldException(
              e.getKind(), e.getMessage() + " components holds data; expressions go under set.")
          .within(e.getPath());
    }
    if (spec.copy() instanceof String key
        && (key.equals("self") || scope.isBound(key))
        && world.find(key) == null) {
      unit.context()
          .warnings()
          .add(
              node.get("copy"),
              "copy takes a key, and no entity has the key '%s', so this is skipped. For an expression, write clone: %1$s."
                  .formatted(key));
    }
    named = node.get("as").isPresent();
    original =
        node.get("clone").isPresent()
            ? scope.of(Sort.ENTITY, Expression.parse(node.get("clone")))
            : null;
    plan = spawns.plan(spec, scope);
    boolean fromPrefab = spec.flatten().anyMatch(inner -> inner.prefab() != null);
    streams = fromPrefab ? unit.streams() : () -> 0;
    if (fromPrefab || named) {
      // Keep the rule on one thread. Parallel threads would share a prefab's compiled code, and
      // would reserve ids in an unpredictable order.
      unit.uses().bindToThread();
    }
  }

  @Override
  public Runnable evaluate() {
    reservedId = 0;
    Entity from = original == null ? null : (Entity) original.value();
    if (original != null && from == null) {
      onSkip.accept("What was to be cloned was null.");
      return () -> {};
    }
    EvaluatedSpec batch = plan.evaluate(spawns.newRun(streams.getAsLong(), onSkip));
    if (from == null && !named) {
      return () -> spawns.spawn(batch);
    }
    reservedId = named ? world.access().reserveId() : 0;
    RequestSpawner.Root root = new RequestSpawner.Root(reservedId, from);
    return () -> spawns.spawnAtomically(batch, root);
  }

  @Override
  public long reservedId() {
    return reservedId;
  }
}
