package dev.orrery.spec.internal.rules;

import static dev.orrery.spec.internal.model.Specs.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.spec.internal.expression.functions.BuiltIns;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.model.TestSpawns;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sync rule does on several threads, bit for bit, what it does on one. */
class ParallelRuleTest {
  private static final int ENTITIES = 5000;
  private static final int SIDE = 80;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "do: {set: {f: 'f + sin(normal(0, 1)) * exp(random())'}}",
        "where: chance(0.7), do: [{set: {f: log(f * f + 2) + mate.g}}, {increase: {n: 7 % (n % 3)}}]",
        "do: {set: {f: 'near(2).avg(o, o.g + o.position.x)'}}",
        "let: {o: near(1.5).pick()}, do: [{set: {o.f: f, f: 1.0}}, {increase: {o.f: random(), res.total: f}}]",
        "do: {set: {position: 'confine(position + near(3).sum(o, offset(position, o.position)) * 0.1)'}}",
        "where: 'near(2).filter(o, o.n == n).size() > 1', do: [{remove: g}, {set: {red: chance(0.5)}}]",
        "do: [{if: chance(0.1), spawn: {set: {position: position, n: n, f: mate.g}}}, {if: chance(0.1), despawn: mate}]",
        "do: {each: {o: near(1)}, do: [{emit: {event: met, data: {by: o.id}}}, {relate: {graph: g, start: self, end: o}}]}"
      })
  void threadsChangeNothing(String rule) {
    for (Geometry geometry :
        List.of(Geometry.bounded(SIDE, SIDE).wrapping(), Geometry.bounded(SIDE, SIDE).grid())) {
      assertThat(history(4, geometry, rule, WorkBudget.PER_TICK))
          .isEqualTo(history(1, geometry, rule, WorkBudget.PER_TICK));
    }
  }

  /** Each thread stays within the budget, and all together do not. */
  @Test
  void aLimitIsPassedAtTheSameEntity() {
    String rule = "do: {set: {f: 'f + range(100).sum(i, i)'}}";
    long budget = 70L * ENTITIES;
    List<Object> alone = history(1, Geometry.unbounded(), rule, budget);

    assertThat(alone.toString()).contains("more than 350,000 list elements");
    assertThat(history(4, Geometry.unbounded(), rule, budget)).isEqualTo(alone);
  }

  /**
   * The reports and checksums of three runs, of which the first finds that it is worth splitting.
   */
  private static List<Object> history(int threads, Geometry geometry, String text, long budget) {
    World world = populated(threads, geometry);
    Context context = new Context(world, BuiltIns.TABLE, "position", geometry);
    CompiledRule rule =
        new CompiledRule(
            context,
            RuleSpec.parse(node("{with: [position, n, f], " + text + "}"), "r"),
            new RuleDependencies(
                TestSpawns.of(context),
                name -> {
                  throw name.refuse("There are no other rules.");
                }));
    List<Object> history = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      context.work().allow(run == 0 ? WorkBudget.PER_TICK : budget);
      try {
        RunReport report = rule.run(run);
        assertThat(report.matched()).isPositive();
        history.add(List.of(report.matched(), report.skipped(), String.valueOf(report.lastSkip())));
        report.emitted().forEach(e -> history.add(e.getSource() + " " + e.getData()));
      } catch (WorldException limit) {
        history.add(limit.getMessage());
      }
      history.add(List.of(world.checksum(), context.work().left()));
    }
    return history;
  }

  private static World populated(int threads, Geometry geometry) {
    World world =
        World.builder()
            .threads(threads)
            .module(new HierarchyModule())
            .module(new GraphModule())
            .build();
    world.getComponents().declare("n", Type.INT);
    world.getComponents().declare("mate", Type.ENTITY);
    world.getComponents().declare("red", Type.TAG);
    world.getResources().set("total", 0.0);
    Random random = new Random(1);
    for (int i = 0; i < ENTITIES; i++) {
      world
          .blueprint()
          .set(
              "position",
              geometry.confine(new Vec2(random.nextDouble(SIDE), random.nextDouble(SIDE))))
          .set("n", random.nextLong(4))
          .set("f", random.nextDouble())
          .set("g", random.nextBoolean() ? null : random.nextDouble())
          .set("mate", i == 0 || random.nextBoolean() ? null : new Entity(1 + random.nextInt(i)))
          .spawn();
    }
    return world;
  }
}
