package dev.orrery.spec.internal.rules;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.number;
import static dev.orrery.spec.internal.rules.Runs.run;
import static dev.orrery.spec.internal.rules.Runs.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.typing.UserFunctions;
import dev.orrery.spec.internal.model.MemoryGuard;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Functions, newborns, routes, invariants and the random functions of lists and counts. */
class ModellingTest {
  @Test
  void aFunctionWinsOverABuiltInAndWorksOutItsArgumentOnce() {
    Simulation simulation = world("functions: {sign: {args: {x: float}, value: x - x + 7}}");
    assertThat(eval(simulation, "sign(random())")).isEqualTo(7.0);
  }

  @Test
  void rulesFollowAFunctionThatIsReplacedUnlessItBreaksThem() {
    Simulation simulation =
        world(
            """
      resources: {n: {type: int, value: 0}}
      functions: {step: {value: 1}}
      rules: [{name: r, do: {increase: {res.n: step()}}}]
      """);
    UserFunctions functions = simulation.context().functions();
    simulation.tick();
    write(simulation, () -> functions.put("step", node("{value: 10}")));
    assertThat(
            refusal(
                CONFLICT,
                "",
                () -> write(simulation, () -> functions.put("step", node("{value: 0.5}")))))
        .contains("the rule 'r'");
    simulation.tick();
    assertThat(eval(simulation, "res.n")).isEqualTo(11L);
  }

  @Test
  void functionsMayNeitherRecurNorGrowWithoutBound() {
    assertThatThrownBy(() -> world("functions: {a: {value: b()}, b: {value: a()}}"))
        .hasMessageContaining("calls itself");
    String doubling =
        IntStream.range(0, 14)
            .mapToObj(i -> "f%d: {value: f%d() + f%2$d() + f%2$d()}".formatted(i, i + 1))
            .collect(Collectors.joining(", ", "functions: {", ", f14: {value: 1}}"));
    assertThatThrownBy(() -> world(doubling)).hasMessageContaining("Keep results in a let");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "serial, order: n"})
  void laterActionsCanUseAClone(String mode) {
    Simulation simulation =
        world(
            """
      components: {n: int, m: int, heir: entity}
      entities: [{key: a, components: {n: 1, m: 5}, children: [{}]}, {key: b, components: {n: 2, m: 6}}]
      """);
    RunReport report =
        run(
            simulation,
            """
      {with: n, mode: %s, do: [
        {spawn: {clone: self, as: kid, set: {n: n * 10}}},
        {set: {heir: kid}}, {increase: {kid.m: 100}}, {relate: {graph: kin, start: self, end: kid}}]}
      """
                .formatted(mode));
    assertThat(report.skipped()).isZero();
    assertThat(
            eval(
                    simulation,
                    "entities(heir).map(o, [o.heir.n, o.heir.m, o.heir.children().size()])")
                .toString())
        .isEqualTo("[[10, 105, 1], [20, 106, 0]]");
    assertThat(eval(simulation, "neighbours('kin') == [heir]")).isEqualTo(true);
  }

  @Test
  void aRouteIsTheCheapestAlongTheDirectionOfRelations() {
    Simulation simulation =
        world(
            """
      entities:
        - {key: a}
        - {key: b}
        - {key: c}
        - {components: {relation: {graph: road, start: a, end: c}, miles: 5}}
        - {components: {relation: {graph: road, start: a, end: b}, miles: 1}}
        - {components: {relation: {graph: road, start: b, end: c}, miles: 2}}
      """);
    String route = "route('road', entity('%s'), entity('%s'), r, %s).map(o, o.key)";
    assertThat(eval(simulation, route.formatted("a", "c", "r.miles"))).isEqualTo(List.of("b", "c"));
    assertThat(eval(simulation, route.formatted("a", "c", "r.miles == 2 ? null : r.miles")))
        .isEqualTo(List.of("c"));
    assertThat(eval(simulation, route.formatted("a", "a", "1"))).isEqualTo(List.of());
    assertThat(eval(simulation, route.formatted("c", "a", "1"))).isNull();
  }

  @Test
  void aSearchCountsAgainstTheLimits() {
    Simulation simulation = world("space: {size: [40000, 40000], grid: true}");
    assertThatThrownBy(() -> eval(simulation, "path(vec2(0, 0), vec2(39999, 39999), c, 1)"))
        .isInstanceOfSatisfying(
            WorldException.class, e -> assertThat(e.getKind()).isEqualTo(LIMIT));
  }

  @Test
  void aFalseInvariantFailsItsTickByName() {
    Simulation simulation =
        world(
            """
      resources: {n: 0}
      rules: [{name: r, do: {increase: {res.n: 1}}}]
      invariants: {small: res.n < 2}
      """);
    simulation.tick();
    assertThatThrownBy(simulation::tick)
        .hasMessage("The invariant 'small' is false after tick 2: res.n < 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
     poisson(0.5)                                          | 0.5   | 0.5
     poisson(400)                                          | 400   | 400
     binomial(10, 0.3)                                     | 3     | 2.1
     binomial(100000, 0.25)                                | 25000 | 18750
     [0, 1, 2].pickBy(n, [3, 0, 1][n])                     | 0.5   | 0.75
     [0, 1, 2].shuffle().first()                           | 1     | 0.6667
     entities(n).shuffle().maxBy(o, o.n).id                | 2     | 0.6667
     entities(n).shuffle().with(n).sortBy(o, o.n).last().id | 2    | 0.6667
          (entities(n).shuffle() + []).maxBy(o, o.n).id | 2 | 0.6667
          [1].flatMap(i, entities(n).shuffle()).sortBy(o, 1).minBy(o, o.n).id | 2 | 0.6667
     """)
  void aDrawHasItsMeanAndVariance(String draw, double mean, double variance) {
    Simulation simulation = world("entities: [{count: 3, components: {n: 1}}]");
    assertThat(number(simulation, "range(20000).avg(i, %s)".formatted(draw)))
        .isCloseTo(mean, within(4 * Math.sqrt(variance / 20_000)));
    assertThat(Math.pow(number(simulation, "range(20000).stddev(i, %s)".formatted(draw)), 2))
        .isCloseTo(variance, within(0.06 * variance));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    range(3).fold(a, [], o, a + [o])                         | [0, 1, 2]
    range(3).fold(a, 0, o, a + o / 2)                        | 1.5
    [vec2(0, 1), -vec2(0, -1)].distinct().size()             | 1
    [['-0.0'], ['0.0']].distinct().size()                    | 2
    range(99999).map(i, [i, -31 * i]).distinct().size()      | 99999
    [1.5, 1 / 0, 1 / 0].quantile(0.75)                       | Infinity
    [1, 2].pickBy(o, 1 / (o - 1))                            | 2
    """)
  void anEdgeCaseHasItsValue(String expression, String value) {
    assertThat(eval(world(""), expression)).hasToString(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{let: {k: kid}, set: {k.m: 2}}", "{each: {k: '[kid]'}, set: {k.m: 2}}"})
  void aNewbornCanBeWrittenUnderAnotherName(String action) {
    Simulation simulation =
        world(
            "components: {m: int}\nprefabs: {twin: {copy: a}}\nentities: [{key: a, components: {n: 1, old: {}}}]");
    assertThat(
            run(
                    simulation,
                    "{do: [{spawn: {prefab: twin, as: kid}}, %s, {remove: kid.old}]}"
                        .formatted(action))
                .skipped())
        .isZero();
    assertThat(eval(simulation, "entities(m, n).without(old).map(o, o.m)")).isEqualTo(List.of(2L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    {do: {set: {res.x: "cells(vec2(0, 0), 20000).size()"}}}                                         | may hold
    {cells: true, where: "res.x + res.x + res.x + res.x + res.x + res.x + res.x + res.x + res.x > 1", do: []} | would visit
    """)
  void workOnAHugeSpaceIsRefusedBeforeItBegins(String rule, String limit) {
    Simulation simulation = world("space: {size: [30000, 30000], grid: true}\nresources: {x: 0}");
    assertThatThrownBy(() -> run(simulation, rule)).hasMessageContaining(limit);
  }

  @Test
  void aChainThatIsTooLongToCompileIsRefused() {
    assertThatThrownBy(() -> eval(world(""), "[1]" + ".take(1)".repeat(290) + ".size()"))
        .hasMessageContaining("too long to compile");
  }

  /** The guard stands for a heap that has so little room. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "setup: {mode: serial, repeat: {max: 50000000}, do: {increase: {res.x: 1}}}",
        "setup: {do: {later: {in: 0, call: go}}}, rules: [{name: go, args: {}, do: [{each: {i: range(100)}, emit: {event: x}}, {later: {in: 0, call: go}}]}]"
      })
  void whatLoopsPileUpIsCounted(String keys) {
    WorldLimits small =
        WorldLimits.DEFAULT.guardedBy(
            (world, definitions) ->
                new MemoryGuard() {
                  @Override
                  public void beforeHolding(long bytes) {
                    if (bytes > 10_000_000) {
                      throw new WorldException(LIMIT, "No room.");
                    }
                  }
                });
    assertThatThrownBy(
            () ->
                new WorldDefinition(node("{name: w, resources: {x: 0}, " + keys + "}"), Map.of())
                    .build(List.of(), small)
                    .simulation()
                    .tick())
        .hasMessageContaining("No room.");
  }
}
