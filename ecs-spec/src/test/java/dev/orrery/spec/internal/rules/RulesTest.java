package dev.orrery.spec.internal.rules;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.spawn;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.column;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.put;
import static dev.orrery.spec.internal.rules.Runs.run;
import static dev.orrery.spec.internal.rules.Runs.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.WorldSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  record Ammo(int rounds, float weight) {}

  record Health(double current) {
    Health {
      if (current < 0) {
        throw new IllegalArgumentException("Health is never negative");
      }
    }
  }

  private static String append(String name, int digit) {
    return "{name: %s, with: n, do: {set: {n: n * 10 + %d}}}".formatted(name, digit);
  }

  private static Object digitsOfATick(Simulation simulation) {
    run(simulation, "{with: n, do: {set: {n: 0}}}");
    simulation.tick();
    return eval(simulation, "n");
  }

  @Test
  void rulesAreReplacedInPlaceMovedAndDeleted() {
    Simulation simulation = world("components: {n: int}\nentities: [{key: a, components: {n: 0}}]");
    put(simulation, append("x", 1));
    put(simulation, append("y", 2));
    put(simulation, append("z", 3));
    assertThat(digitsOfATick(simulation)).isEqualTo(123L);
    put(simulation, append("x", 4));
    assertThat(digitsOfATick(simulation)).isEqualTo(423L);
    write(simulation, () -> simulation.rules().move("z", "y"));
    assertThat(digitsOfATick(simulation)).isEqualTo(432L);
    write(simulation, () -> simulation.rules().delete("x"));
    assertThat(digitsOfATick(simulation)).isEqualTo(32L);
    refusal(
        NOT_FOUND,
        "",
        () ->
            write(
                simulation,
                () -> {
                  simulation.rules().delete("y");
                  simulation.rules().delete("x");
                }));
    assertThat(digitsOfATick(simulation)).isEqualTo(32L);
    put(simulation, append("z", 3).replace("with:", "enabled: false, with:"));
    assertThat(digitsOfATick(simulation)).isEqualTo(2L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      rules: [{name: r, with: n, do: {set: {n: res.g}}}] | the rule 'r'
      prefabs: {p: {set: {n: res.g}}}                    | the prefab 'p'
      groups: {few: {with: n, where: n < res.g}}         | the group 'few'
      probes: {total: "res.g + entities(n).size()"}      | the probe 'total'
      """)
  void aChangeThatWouldBreakADefinitionIsAConflict(String definition, String name) {
    Simulation simulation = world("components: {n: float}\nresources: {g: 2}\n" + definition);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(
              refusal(
                  CONFLICT,
                  "",
                  () -> write(simulation, () -> simulation.world().getResources().delete("g"))))
          .contains(name);
      assertThat(
              refusal(CONFLICT, "", () -> write(simulation, () -> simulation.deleteComponent("n"))))
          .contains(name);
    }
    simulation.tick();
    assertThat(eval(simulation, "res.g + entities(n).size()")).isEqualTo(2.0);
  }

  @Test
  void aRuleFollowsAComponentThatGainsAField() {
    Simulation simulation =
        world(
            """
        entities: [{key: a, components: {body: {mass: 1}}}]
        rules: [{name: grow, with: body, do: {increase: {body.mass: 1}}}]
        """);
    simulation.tick();
    spawn(simulation, "[{components: {body: {age: 7}}}]");
    simulation.tick();
    assertThat(column(simulation.world(), "body"))
        .containsExactly(Map.of("age", 0.0, "mass", 3.0), Map.of("age", 7.0, "mass", 1.0));
  }

  @Test
  void aNumberTooLargeForARecordsFieldIsSkipped() {
    Simulation simulation = world("");
    Entity entity = simulation.world().spawn(new Ammo(Integer.MAX_VALUE - 1, 0.5f));
    String rule = "{with: ammo, do: {increase: {ammo: {rounds: 1, weight: ammo.weight}}}}";
    assertThat(run(simulation, rule).skipped()).isZero();
    RunReport report = run(simulation, rule);
    assertThat(report.skipped()).isEqualTo(1);
    assertThat(report.lastSkip()).contains("2147483648");
    assertThat(simulation.world().get(entity, Ammo.class))
        .isEqualTo(new Ammo(Integer.MAX_VALUE, 2));
  }

  @Test
  void whatARecordsConstructorRefusesIsSkipped() {
    Simulation simulation = world("");
    Entity weak = simulation.world().spawn(new Health(1));
    Entity strong = simulation.world().spawn(new Health(9));
    put(simulation, "{with: health, do: {increase: {health.current: -2}}}");
    simulation.tick();
    assertThat(simulation.world().get(weak, Health.class)).isEqualTo(new Health(1));
    assertThat(simulation.world().get(strong, Health.class)).isEqualTo(new Health(7));
    assertThat(simulation.rules().find("r").last().lastSkip()).contains("never negative");
  }

  @Test
  void rulesRunInAPlainJavaProgramAndItsObserversSeeTheirWrites() {
    World world =
        WorldSpec.parse(
                """
        name: w
        components: {health: {current: float}}
        rules: [{name: heal, with: health, every: 2, do: {increase: {health.current: tick}}}]
        """)
            .load();
    Entity entity = world.spawn(new Health(1));
    world.flush();
    List<Object> seen = new ArrayList<>();
    world.observe("health").onChange(change -> seen.add(world.get(entity, Health.class).current()));
    for (int i = 0; i < 4; i++) {
      world.tick();
    }
    assertThat(seen).containsExactly(3.0, 7.0);
  }

  @Test
  void whatTheWorldRefusesIsSkippedAndTheRestGoesOn() {
    Simulation simulation =
        world("entities: [{key: a, components: {hp: 1}, children: [{key: b}]}]");
    RunReport report =
        run(
            simulation,
            """
        {with: hp, do: [{set: {parent: entity('b'), hp: 2}}, {spawn: {key: b}}, {spawn: {key: c}}]}
        """);
    assertThat(report.skipped()).isEqualTo(2);
    assertThat(eval(simulation, "hp == 2 && !has(parent) && entities().size() == 3"))
        .isEqualTo(true);
  }

  @Test
  void oldHoldsWhatWasAndAKeyOutlivesItsEntity() {
    Simulation simulation =
        world(
            """
        components: {n: int, t: entity}
        entities: [{key: b, components: {n: 5}}]
        rules:
        - name: log
          with: [n, t]
          observe: [add, change, remove]
          do: {emit: {event: e, data: {key: self.key, now: n, was: old.n, far: old.t.n}}}
        """);
    List<String> log = new ArrayList<>();
    simulation
        .world()
        .onEmit(events -> events.forEach(event -> log.add(event.getData().toString())));
    for (String action :
        List.of(
            "spawn: {key: a, components: {n: 1, t: b}}",
            "set: {entity('a').n: 2}",
            "despawn: entities(n)")) {
      run(simulation, "{do: {" + action + "}}");
      simulation.world().flush();
    }
    assertThat(log)
        .containsExactly(
            "{far=null, key=a, now=1, was=null}",
            "{far=5, key=a, now=2, was=1}",
            "{far=null, key=a, now=null, was=2}");
  }

  @Test
  void anArgumentThatDiedInAnEarlierTurnIsNull() {
    Simulation simulation =
        world(
            """
        entities: [{count: 2, components: {meals: 0}}, {key: sheep}]
        rules:
        - {name: eat, with: meals, mode: serial, args: {prey: entity}, where: has(args.prey),
           do: [{despawn: args.prey}, {increase: {meals: 1}}]}
        """);
    simulation.write(() -> simulation.rules().find("eat").call(node("{prey: sheep}"), null));
    assertThat(column(simulation.world(), "meals")).containsExactlyInAnyOrder(0.0, 1.0);
  }

  @Test
  void aTurnSeesWhatEarlierTurnsDidToAResource() {
    Simulation simulation =
        world("resources: {next: 1}\nentities: [{count: 3, components: {n: 0}}]");
    String take = "[{set: {n: res.next}}, {increase: {res.next: 1}}]";
    run(simulation, "{with: n, mode: serial, order: -self.id, do: " + take + "}");
    assertThat(column(simulation.world(), "n")).containsExactly(3.0, 2.0, 1.0);
  }

  @Test
  void aCallThatIsUndoneLeavesNoReport() {
    Simulation simulation =
        world("resources: {g: 0}\nrules: [{name: r, args: {}, do: {increase: {res.g: 1}}}]");
    Rule rule = simulation.rules().find("r");
    refusal(
        NOT_FOUND,
        "",
        () ->
            write(
                simulation,
                () -> {
                  rule.call(node("{}"), null);
                  simulation.entity("nobody");
                }));
    assertThat(rule.last().matched()).isZero();
    assertThat(eval(simulation, "res.g")).isEqualTo(0.0);
  }

  @Test
  void aFieldOfAResourceIsWrittenThoughAnotherNamesTheDead() {
    Simulation simulation =
        world(
            """
        resources: {best: {type: {who: entity, score: int}, value: {who: b, score: 1}}}
        entities: [{key: b}]
        """);
    run(simulation, "{do: {despawn: res.best.who}}");
    assertThat(run(simulation, "{do: {increase: {res.best.score: 1}}}").lastSkip()).isNull();
    assertThat(eval(simulation, "res.best.score")).isEqualTo(2L);
  }

  @Test
  void theLiteralNullClearsAnEntityFieldAndRemovesAnEntityComponent() {
    Simulation simulation =
        world(
            """
        components: {t: entity, aim: {at: entity}}
        entities: [{key: a, components: {t: a, aim: {at: a}}}]
        """);
    assertThat(run(simulation, "{with: t, do: {set: {t: null, aim.at: null}}}").skipped()).isZero();
    assertThat(eval(simulation, "entities(t).size() == 0 && has(aim) && !has(aim.at)"))
        .isEqualTo(true);
  }

  @Test
  void layersGoFromThePrefabsComponentsToTheSpecsSet() {
    Simulation simulation =
        world(
            """
        components: {s: {a: int, b: int, c: int, d: int}, odd: tag}
        prefabs: {p: {components: {s: {a: 1, b: 1, c: 1, d: 1}}, set: {s: {b: 20 + index, c: 2, d: 2}}}}
        entities: [{prefab: p, count: 1 + 1, components: {s: {c: 3, d: 3}}, set: {s.d: 40 + index, odd: index % 2 == 1}}]
        """);
    assertThat(eval(simulation, "entities(s).map(o, [o.s.a, o.s.b, o.s.c, o.s.d])"))
        .isEqualTo(List.of(List.of(1L, 20L, 3L, 40L), List.of(1L, 21L, 3L, 41L)));
    assertThat(simulation.world().group("odd").toList()).containsExactly(new Entity(2));
  }

  @Test
  void specsReadTheWorldAsItWasBeforeTheRequest() {
    Simulation simulation = world("components: {n: int}\nentities: [{components: {n: 9}}]");
    spawn(
        simulation,
        "[{count: 2, set: {n: entities(n).size()}}, {count: entities(n).size(), set: {n: index}}]");
    assertThat(column(simulation.world(), "n")).containsExactly(9L, 1L, 1L, 0L);
    assertThat(refusal(INVALID, "1/count", () -> spawn(simulation, "[{}, {count: 1 % 0}]")))
        .contains("coalesce");
    assertThat(simulation.entityCount()).isEqualTo(4);
  }
}
