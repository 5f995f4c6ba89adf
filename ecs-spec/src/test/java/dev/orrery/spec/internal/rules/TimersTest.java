package dev.orrery.spec.internal.rules;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.column;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.number;
import static dev.orrery.spec.internal.rules.Runs.put;
import static dev.orrery.spec.internal.rules.Runs.run;
import static dev.orrery.spec.internal.rules.Runs.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimersTest {
  private static final String DIARY =
      """
     dt: 1
     components: {n: int}
     resources: {diary: {type: list<string>, value: []}}
     entities: [{key: a, components: {n: 1}}, {key: b, components: {n: 2}}]
     rules:
       - name: note
         args: {text: string, about: entity}
         do: {set: {res.diary: "res.diary + [args.text + coalesce(args.about.key, '') + '@' + string(due()) + '/' + string(tick)]"}}
       - {name: grow, args: {}, with: n, do: {increase: {n: 10}}}
     """;

  @Test
  void callsRunByTheirExactTimeAndThenInTheOrderOfTheirMaking() {
    record Call(double due, String text) {}
    Simulation simulation = world(DIARY);
    Random random = new Random(1);
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      double seconds = (1 + random.nextInt(24)) / 4.0;
      calls.add(new Call(simulation.world().getTime() + seconds, "c" + i));
      run(
          simulation,
          "{do: {later: {in: %s, call: note, args: {text: \"'c%d'\", about: null}}}}"
              .formatted(seconds, i));
      if (random.nextInt(5) == 0) {
        simulation.tick();
      }
    }
    for (int tick = 0; tick < 6; tick++) {
      simulation.tick();
    }
    assertThat(eval(simulation, "res.diary"))
        .isEqualTo(
            calls.stream()
                .sorted(Comparator.comparingDouble(Call::due))
                .map(
                    call ->
                        call.text
                            + "@"
                            + String.valueOf(call.due).replace(".0", "")
                            + "/"
                            + (long) Math.ceil(call.due))
                .toList());
  }

  @Test
  void aCallForTheDeadIsDroppedAndADeadArgumentIsNull() {
    Simulation simulation = world(DIARY);
    run(
        simulation,
        "{with: n, do: [{later: {in: 1, call: grow, self: self}}, {later: {in: 1, call: note, args: {text: self.key, about: self}}}]}");
    run(simulation, "{do: {despawn: entity('b')}}");
    simulation.tick();
    assertThat(column(simulation.world(), "n")).containsExactly(11L);
    assertThat(eval(simulation, "res.diary")).isEqualTo(List.of("aa@1/1", "b@1/1"));
  }

  @Test
  void aRefusedWriteLeavesNoCall() {
    Simulation simulation = world(DIARY);
    String checksum = simulation.world().checksum();
    assertThatThrownBy(
            () ->
                write(
                    simulation,
                    () -> {
                      simulation
                          .rules()
                          .runOnce(RuleSpec.parse(node("{do: {later: {in: 1, call: grow}}}"), "r"));
                      assertThat(simulation.world().checksum()).isNotEqualTo(checksum);
                      simulation.rules().delete("none");
                    }))
        .isInstanceOf(WorldException.class);
    assertThat(simulation.world().checksum()).isEqualTo(checksum);
  }

  @Test
  void anEventByEventRunDoesNotDependOnDt() {
    String spec =
        """
      dt: %s
      resources: {sum: 0}
      setup: {do: {later: {in: 0.1, call: again}}}
      rules: [{name: again, args: {}, do: [{increase: {res.sum: due()}}, {later: {in: exponential(3), call: again}}]}]
      """;
    Simulation fine = world(spec.formatted(0.25));
    Simulation coarse = world(spec.formatted(10));
    coarse.tick();
    for (int tick = 0; tick < 40; tick++) {
      fine.tick();
    }
    assertThat(number(fine, "res.sum")).isGreaterThan(50).isEqualTo(number(coarse, "res.sum"));
  }

  @Test
  void callsWithoutEndFailTheTick() {
    Simulation simulation =
        world(
            """
      setup: {do: {later: {in: 0, call: again}}}
      rules: [{name: again, args: {}, do: {later: {in: 0, call: again}}}]
      """);
    assertThatThrownBy(simulation::tick)
        .isInstanceOf(SystemFailedException.class)
        .hasMessageContaining("again");
  }

  @Test
  void aRuleThatIsCalledLaterStays() {
    Simulation simulation = world(DIARY);
    put(simulation, "{name: r, do: {later: {in: 1, call: grow}}}");
    assertThat(
            refusal(CONFLICT, "", () -> write(simulation, () -> simulation.rules().delete("grow"))))
        .contains("the rule 'r'");
  }
}
