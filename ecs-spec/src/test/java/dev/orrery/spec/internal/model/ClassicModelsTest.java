package dev.orrery.spec.internal.model;

import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The examples that come from the literature give the results that are known of them. */
class ClassicModelsTest {
  private static Simulation example(String name, Map<String, String> resources) throws IOException {
    WorldDefinition.Built built =
        new WorldDefinition(
                node(Files.readString(Path.of("../examples", name + ".yaml"))), resources)
            .build(List.of(), WorldLimits.DEFAULT);
    assertThat(built.warnings()).isEmpty();
    return built.simulation();
  }

  private static Simulation example(String name) throws IOException {
    return example(name, Map.of());
  }

  /** An expression's value after each of so many ticks. */
  private static List<Double> series(Simulation simulation, int ticks, String expression) {
    List<Double> values = new ArrayList<>();
    for (int tick = 0; tick < ticks; tick++) {
      simulation.tick();
      values.add(number(simulation, expression));
    }
    return values;
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(value -> value).average().orElseThrow();
  }

  @Test
  void antsEmptyTheNearestPileFirst() throws IOException {
    Simulation ants = example("ants");
    assertThat(series(ants, 400, "left(res.piles[0])")).endsWith(0.0);
    assertThat(number(ants, "left(res.piles[2])")).isGreaterThan(20);
    assertThat(series(ants, 2000, "res.piles.sum(p, left(p))")).endsWith(0.0);
  }

  /** The two goods are equally plentiful and equally needed. */
  @Test
  void barterEvensOutWhatGoodsAreWorthAtAPriceNearOne() throws IOException {
    String disagreement = "entities(need).stddev(o, log(worth(o, 0, 0)))";
    assertThat(mean(series(example("sugarscape"), 20, disagreement)))
        .isLessThan(
            0.7 * mean(series(example("sugarscape", Map.of("trade", "false")), 20, disagreement)));
    assertThat(mean(series(example("sugarscape"), 100, "res.prices.avg(p, log(p))")))
        .isCloseTo(0, within(0.2));
  }

  @Test
  void rebellionComesInBurstsAndNotUnderALegitimateRegime() throws IOException {
    List<Double> rebels =
        series(example("civil-violence"), 200, "entities(rebel).size()").subList(20, 200);
    assertThat(rebels.stream().filter(count -> count < 30)).hasSizeGreaterThan(60);
    assertThat(Collections.max(rebels)).isGreaterThan(100);
    assertThat(
            series(
                example("civil-violence", Map.of("legitimacy", "0.9")),
                5,
                "entities(rebel).size()"))
        .containsOnly(0.0);
  }

  @Test
  void termitesHeapUpTheirChips() throws IOException {
    Simulation termites = example("termites");
    String touching = "cells().filter(c, chip[c]).avg(c, cells(c, 1.5).filter(n, chip[n]).size())";
    assertThat(number(termites, touching)).isCloseTo(8 * 0.2, within(0.15));
    assertThat(series(termites, 500, touching).get(499)).isGreaterThan(5);
  }

  /** The share of nodes with k links tends to 4 / (k (k + 1) (k + 2)). */
  @Test
  void degreesFollowThePowerLaw() throws IOException {
    Simulation network = example("network");
    assertThat(series(network, 1000, "entities(position).size()")).endsWith(1000.0);
    for (int k = 1; k <= 3; k++) {
      assertThat(number(network, "entities(position).avg(o, degree(o) == %d ? 1 : 0)".formatted(k)))
          .isCloseTo(4.0 / (k * (k + 1) * (k + 2)), within(0.035));
    }
  }

  /** Sequence A151723 of the OEIS. */
  @Test
  void theSnowflakeGrowsAsTheHexagonalUlamWarburtonAutomaton() throws IOException {
    assertThat(series(example("snowflake"), 11, "cells().filter(c, ice[c]).size()"))
        .map(Double::intValue)
        .containsExactly(7, 13, 31, 37, 55, 85, 127, 133, 151, 181, 235);
  }

  @Test
  void theQueueHasTheMeanStayAndLengthOfTheTheory() throws IOException {
    Simulation queue = example("queue", Map.of("arrival", "0.5"));
    assertThat(mean(series(queue, 40_000, "entities(arrived).size()"))).isCloseTo(1, within(0.1));
    assertThat(number(queue, "res.stayed / res.served")).isCloseTo(2, within(0.15));
  }

  /** A maze without loops has one passage fewer than it has rooms, and a way to each. */
  @Test
  void theMazeIsATreeInWhichWalkersArrive() throws IOException {
    Simulation maze = example("maze");
    assertThat(eval(maze, "cells().filter(c, !wall[c]).size()")).isEqualTo(400L + 399);
    assertThat(
            eval(
                maze,
                "cells().filter(goal, has(path(vec2(1, 1), goal, c, wall[c] ? null : 1))).size()"))
        .isEqualTo(799L);
    maze.tick();
    int steps = (int) number(maze, "entities(way).min(o, o.way.size())");
    assertThat(series(maze, steps, "res.arrivals").indexOf(0.0)).isZero();
    assertThat(number(maze, "res.arrivals")).isPositive();
  }
}
