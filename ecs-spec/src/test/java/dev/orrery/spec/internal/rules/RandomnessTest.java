package dev.orrery.spec.internal.rules;

import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.column;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.put;
import static dev.orrery.spec.internal.rules.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RandomnessTest {
  private static final String DRAW = "{name: draw, with: r, do: {set: {r: random()}}}";

  private static Simulation three() {
    return world("seed: 1\nentities: [{count: 3, components: {r: 0.0, q: 0.0}}]");
  }

  private static List<Object> afterTick(String rule, Consumer<Simulation> before) {
    Simulation simulation = three();
    before.accept(simulation);
    put(simulation, rule);
    simulation.tick();
    return column(simulation.world(), "r");
  }

  @Test
  void theDrawsOfASeedAreTheSameInEveryRelease() {
    assertThat(afterTick(DRAW, simulation -> {}))
        .containsExactly(0.5715097613205588, 0.12971419291443176, 0.04061335380709152);
  }

  @Test
  void otherRulesReadersAndModesShiftNoDraw() {
    List<Object> plain = afterTick(DRAW, simulation -> {});
    assertThat(afterTick(DRAW, s -> put(s, "{with: q, do: {set: {q: random()}}}")))
        .isEqualTo(plain);
    assertThat(afterTick(DRAW, s -> eval(s, "random()"))).isEqualTo(plain);
    assertThat(afterTick(DRAW.replace("with:", "mode: serial, with:"), s -> {})).isEqualTo(plain);
    assertThat(afterTick(DRAW, s -> run(s, "{do: {despawn: entity(1)}}")))
        .isEqualTo(plain.subList(1, 3));
    assertThat(afterTick(DRAW.replace("draw", "other"), s -> {}))
        .doesNotContainAnyElementsOf(plain);
  }

  @Test
  void eachWriteHasItsOwnStreamWhichReadsAndRefusalsLeaveAlone() {
    Simulation plain = three();
    Simulation disturbed = three();
    eval(disturbed, "random()");
    refusal(INVALID, "do/set/r", () -> run(disturbed, DRAW.replace("random()", "nothing")));
    run(plain, DRAW);
    run(disturbed, DRAW);
    List<Object> first = column(plain.world(), "r");
    assertThat(column(disturbed.world(), "r")).isEqualTo(first);
    run(plain, DRAW);
    assertThat(column(plain.world(), "r")).doesNotContainAnyElementsOf(first);
    assertThat(eval(plain, "random()")).isNotEqualTo(eval(plain, "random()"));
  }

  @Test
  void eachRoundOfAFlushDrawsAfresh() {
    Simulation simulation =
        world(
            """
        components: {rs: list<float>}
        entities: [{components: {rs: []}}]
        rules: [{name: more, with: rs, observe: [add, change], where: rs.size() < 5, do: {set: {rs: "rs + [random()]"}}}]
        """);
    assertThat((List<?>) column(simulation.world(), "rs").get(0))
        .hasSize(5)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "serial"})
  void aLetIsWorkedOutOnceForEachEntityAndOnlyIfNeeded(String mode) {
    Simulation simulation = three();
    put(
        simulation,
        """
        {name: draw, with: [r, q], mode: %s, where: x >= 0,
         let: {a: "range(9000000000).size() + random()", x: random(), y: x},
         do: {set: {q: "range(3).max(i, y)", r: "x < 2 ? x : a"}}}
        """
            .formatted(mode));
    simulation.tick();
    assertThat(column(simulation.world(), "r"))
        .isEqualTo(column(simulation.world(), "q"))
        .isEqualTo(afterTick(DRAW, s -> {}));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      random()                      | 0.5  | 0.01
      random(2, 4)                  | 3    | 0.02
      randomInt(1, 6)               | 3.5  | 0.05
      randomInt(6, 1) == 6 ? 6 : 0  | 1    | 0.07
      normal(5, 2)                  | 5    | 0.06
      pow(normal(0, 2), 2)          | 4    | 0.17
      exponential(4)                | 0.25 | 0.01
      chance(0.2) ? 1 : 0           | 0.2  | 0.012
      [0, 1, 8].pick()              | 3    | 0.11
      """)
  void drawsHaveTheirMeans(String draw, double mean, double margin) {
    assertThat((Double) eval(three(), "range(40000).avg(i, " + draw + ")"))
        .isCloseTo(mean, within(margin));
  }

  @Test
  void emptyCellFindsTheLastOneAndThenNone() {
    Simulation grid =
        world(
            """
        space: {size: [20, 20], grid: true}
        components: {position: vec2}
        entities: [{count: 399, set: {position: "vec2(index % 20, floor(index / 20))"}}]
        """);
    assertThat(eval(grid, "range(20).all(i, emptyCell() == vec2(19, 19))")).isEqualTo(true);
    run(grid, "{do: {spawn: {set: {position: emptyCell()}}}}");
    assertThat(eval(grid, "emptyCell()")).isNull();
  }

  @ParameterizedTest
  @CsvSource({"5, false, 3", "5, true, 8", "2, true, 3", "1, true, 0"})
  void aCornerHasEachAdjacentCellOnce(int size, boolean wrap, int cells) {
    Simulation grid =
        world(
            """
        space: {size: [%d, %d], grid: true, wrap: %s}
        components: {position: vec2}
        entities: [{key: a, components: {position: [0, 0]}}]
        """
                .formatted(size, size, wrap));
    assertThat((List<?>) eval(grid, "adjacent()")).hasSize(cells).doesNotHaveDuplicates();
    assertThat(eval(grid, "adjacent().all(c, distance(c, position) == 1)")).isEqualTo(true);
  }
}
