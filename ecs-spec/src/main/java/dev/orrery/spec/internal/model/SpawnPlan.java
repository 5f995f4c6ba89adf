package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import dev.orrery.spec.internal.rules.BulkSpawner;
import dev.orrery.spec.internal.rules.Overlay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity spec with its expressions compiled. Evaluating it yields an {@link EvaluatedSpec}. All
 * plans of a request are evaluated before anything is spawned, so their expressions see the world
 * as it was before the request.
 */
final class SpawnPlan {
  private final Context context;
  private final EntitySpec spec;
  private final @Nullable SpawnPlan base;
  private final List<SpawnPlan> children;
  private final List<SpawnPlan> linked;
  private final boolean constant;

  /**
   * The compilation unit: that of the enclosing rule, or else a new one without {@code self}. It is
   * null if the spec has no expressions.
   */
  private final @Nullable Unit unit;

  private final boolean inRule;
  private final @Nullable Term count;
  private final @Nullable Overlay set;
  private final @Nullable BulkSpawner bulkSpawner;
  private @Nullable Run lastRun;

  /** The state of one evaluation of some plans. Each copy draws from its own random stream. */
  static final class Run {
    Consumer<String> onSkip;
    private final long stream;
    private final int maxEntities;
    private long turns;
    private long copies;

    Run(long stream, Consumer<String> onSkip, int maxEntities) {
      this.stream = stream;
      this.onSkip = onSkip;
      this.maxEntities = maxEntities;
    }
  }

  /** Compiles a spec, whose expressions see the scope of a rule if one is given. */
  SpawnPlan(Context context, EntitySpec spec, PrefabCatalog prefabs, @Nullable Scope rule) {
    this.context = context;
    this.spec = spec;
    this.inRule = rule != null;
    base = spec.prefab() == null ? null : prefabs.planOfBase(spec);
    children =
        spec.children().stream()
            .map(member -> new SpawnPlan(context, member, prefabs, rule))
            .toList();
    linked =
        spec.linked().stream()
            .map(member -> new SpawnPlan(context, member, prefabs, rule))
            .toList();
    if (spec.hasExpressions()) {
      Scope scope = rule != null ? rule : new Unit(context, false).scope();
      unit = scope.unit();
      count = spec.countExpression() == null ? null : scope.of(Sort.INT, spec.countExpression());
      boolean together = unit.together;
      unit.together |= spec.count() != 1;
      set = new Overlay(spec.node().get("set"), scope.indexed());
      unit.together = together;
      if (!inRule) {
        spec.node().at(unit::link);
      }
    } else {
      unit = null;
      count = null;
      set = null;
    }
    constant =
        unit == null
            && Stream.of(Stream.ofNullable(base), children.stream(), linked.stream())
                .flatMap(plans -> plans)
                .allMatch(plan -> plan.constant);
    bulkSpawner =
        spec.key() == null && isFlat() ? new BulkSpawner(context.world(), layers().toList()) : null;
  }

  /**
   * Whether each copy is a single entity whose components have known types and refer to no other
   * entity.
   */
  private boolean isFlat() {
    return spec.copy() == null
        && children.isEmpty()
        && linked.isEmpty()
        && (base == null || base.isFlat())
        && spec.components().map().keySet().stream()
            .map(context.world().getComponents()::typeOf)
            .allMatch(type -> type != null && !TypeSpec.holdsEntities(type));
  }

  private Stream<BulkSpawner.Layer> layers() {
    return Stream.concat(
        base == null ? Stream.empty() : base.layers(),
        Stream.of(new BulkSpawner.Layer(spec.components().map().keySet(), set)));
  }

  EvaluatedSpec evaluate(Run run) {
    long copies = count == null ? spec.count() : count(run, count);
    if (constant) {
      return new EvaluatedSpec(spec, copies, null, bulkSpawner);
    }
    if (copies > run.maxEntities - run.copies) {
      throw new WorldException(
              WorldException.Kind.LIMIT,
              "Cannot spawn %d more: a world may have %d entities."
                  .formatted(copies, run.maxEntities))
          .within(spec.node().get("count").path());
    }
    run.copies += copies;
    List<EvaluatedSpec.Copy> all = new ArrayList<>((int) copies);
    for (int index = 0; index < copies; index++) {
      all.add(copy(run, index));
    }
    return new EvaluatedSpec(spec, copies, all, bulkSpawner);
  }

  private long count(Run run, Term term) {
    beginTurn(run, 0);
    if (term.value() instanceof Long copies && copies >= 0) {
      return copies;
    }
    String problem = "The count came out null or below 0.";
    if (!inRule) {
      throw spec.node().get("count").refuse(problem + " Use coalesce or max.");
    }
    run.onSkip.accept(problem);
    return 0;
  }

  /** Evaluates one copy. The prefab's expressions see the same index as the spec that uses it. */
  private EvaluatedSpec.Copy copy(Run run, long index) {
    context.work().keep(1);
    EvaluatedSpec.Copy under = base == null || base.constant ? null : base.copy(run, index);
    @Nullable Object[] values = EvaluatedSpec.Copy.NO_VALUES;
    if (set != null) {
      beginTurn(run, index);
      values = set.evaluate(run.onSkip);
    }
    return new EvaluatedSpec.Copy(
        set, values, under, evaluateAll(children, run), evaluateAll(linked, run));
  }

  private List<EvaluatedSpec> evaluateAll(List<SpawnPlan> plans, Run run) {
    context.work().keep(plans.size());
    return plans.isEmpty() ? List.of() : plans.stream().map(plan -> plan.evaluate(run)).toList();
  }

  private void beginTurn(Run run, long index) {
    Program program = requireNonNull(unit).program();
    if (!inRule) {
      if (lastRun != run) {
        lastRun = run;
        program.begin(run.stream);
      }
      program.turn(++run.turns, -1);
    }
    program.setIndex(index);
  }
}
