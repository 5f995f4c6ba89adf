package dev.orrery.spec.internal.rules;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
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

import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayerRulesTest {
  private static final String FIELD =
      """
     space: {size: [3, 2], grid: true}
     components: {position: vec2}
     layers: {grass: {type: int, values: [[1, 2, 3], [4, 5, 6]]}, wet: bool}
     """;

  private static Object grass(Simulation simulation) {
    return simulation.layers().rows("grass").toString();
  }

  @Test
  void allCellsReadBeforeAnyWrites() {
    Simulation simulation = world(FIELD);
    RunReport report =
        run(simulation, "{cells: true, do: {set: {'grass[here]': 'grass[here - vec2(1, 0)]'}}}");
    assertThat(grass(simulation)).isEqualTo("[[1, 1, 2], [4, 4, 5]]");
    assertThat(List.of(report.matched(), report.skipped())).containsExactly(6L, 2L);
  }

  @Test
  void ownSetsLandBeforeThoseOfOthersAndThenIncreases() {
    Simulation simulation = world(FIELD);
    run(
        simulation,
        """
      cells: true
      where: here.y == 0
      do:
        - increase: {"grass[vec2(0, 0)]": 100}
        - {if: here.x == 0, set: {"grass[vec2(1, 0)]": 7}}
        - set: {"grass[here]": 0}
      """);
    assertThat(grass(simulation)).isEqualTo("[[300, 7, 0], [4, 5, 6]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    max: 9                                     | [[1, 1, 1], [1, 1, 1]] | 0
    max: 2                                     | [[1, 1, 1], [2, 3, 4]] | 1
    max: 9, while: "grass[vec2(2, 1)] > 3"     | [[1, 1, 1], [1, 2, 3]] | 0
    """)
  void aPassOverCellsRepeatsUntilNoCellActs(String repeat, String rows, long skipped) {
    Simulation simulation = world(FIELD);
    RunReport report =
        run(
            simulation,
            "{cells: true, where: 'grass[here] > 1', repeat: {%s}, do: {increase: {'grass[here]': -1}}}"
                .formatted(repeat));
    assertThat(grass(simulation)).isEqualTo(rows);
    assertThat(report.skipped()).isEqualTo(skipped);
  }

  @Test
  void aRefusedWriteLeavesLayersAsTheyWere() {
    Simulation simulation = world(FIELD);
    String checksum = simulation.world().checksum();
    refusal(
        INVALID,
        "0",
        () ->
            write(
                simulation,
                () -> {
                  simulation
                      .rules()
                      .runOnce(
                          RuleSpec.parse(
                              node(
                                  "{cells: true, do: [{set: {'grass[here]': 9}}, {increase: {'grass[here]': 1}}]}"),
                              "r"));
                  simulation.layers().put("more", node("float"));
                  simulation.world().getLayers().delete("wet");
                  simulation.layers().put("grass", node("[[1], [2]]"));
                }));
    assertThat(simulation.world().checksum()).isEqualTo(checksum);
  }

  @Test
  void aWriteKeepsOneCopyOfALayerHoweverOftenItChangesThat() {
    Simulation simulation = world("space: {size: [9, 9]}\nlayers: {heat: float}");
    write(
        simulation,
        () -> {
          simulation
              .rules()
              .runOnce(
                  RuleSpec.parse(
                      node(
                          "{mode: serial, repeat: {max: 1000}, do: [{increase: {'heat[vec2(0, 0)]': 1}}, {diffuse: {heat: 0.5}}]}"),
                      "r"));
          assertThat(simulation.world().access().undoSteps()).isLessThan(5);
        });
    assertThat(number(simulation, "cells().sum(c, heat[c])")).isCloseTo(1000, within(1e-6));
  }

  @Test
  void aLayerThatIsInUseStays() {
    Simulation simulation = world(FIELD + "probes: {sum: 'cells().sum(c, grass[c])'}");
    assertThat(
            refusal(
                CONFLICT,
                "",
                () -> write(simulation, () -> simulation.world().getLayers().delete("grass"))))
        .contains("the probe 'sum'");
    assertThat(grass(simulation)).isEqualTo("[[1, 2, 3], [4, 5, 6]]");
  }

  @Test
  void anEmptyCellMayHoldOtherKinds() {
    Simulation simulation =
        world(
            """
      space: {size: [2, 1], grid: true}
      components: {position: vec2, ant: tag}
      entities: [{components: {position: [0, 0], ant: {}}}, {components: {position: [1, 0]}}]
      """);
    assertThat(eval(simulation, "[emptyCell(), emptyCell(ant)]"))
        .isEqualTo(List.of(new Vec2(1, 0)));
  }

  @Test
  void theSizeAndAPeriodMayComeFromResources() {
    Simulation simulation =
        new WorldDefinition(
                node(
                    """
      name: w
      resources: {side: 4, period: 2, runs: 0}
      space: {size: [res.side, 2 * res.side]}
      rules: [{name: r, every: res.period, do: {increase: {res.runs: 1}}}]
      """),
                Map.of("side", "5", "period", "3"))
            .build(List.of(), WorldLimits.DEFAULT)
            .simulation();
    for (int tick = 0; tick < 7; tick++) {
      simulation.tick();
    }
    assertThat(eval(simulation, "spaceSize()")).isEqualTo(new Vec2(5, 10));
    assertThat(eval(simulation, "res.runs")).isEqualTo(2.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
     {do: {set: {grass: 1}}}                          | grass[position]
     {do: {set: {'grass[vec2(0, 0)]': 0.5}}}          | round
     {do: {increase: {'wet[vec2(0, 0)]': 1}}}         | Use set
     {do: {set: {'grass[here]': 1}}}                  | cells: true
     {do: {diffuse: {grass: 0.5}}}                    | layer of floats
     {cells: true, do: {diffuse: {grass: 0.5}}}       | whole layer
     {cells: true, with: position, do: []}            | Leave out with
     """)
  void aMistakeNamesTheWayOut(String rule, String advice) {
    assertThatThrownBy(() -> run(world(FIELD), rule))
        .isInstanceOf(WorldException.class)
        .hasMessageContaining(advice);
  }
}
