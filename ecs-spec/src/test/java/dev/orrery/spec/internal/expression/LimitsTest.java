package dev.orrery.spec.internal.expression;

import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.spawn;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.spec.internal.model.Simulation;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  private final Simulation simulation =
      world(
          """
      components: {n: int, xs: list<int>}
      resources: {n: {type: int, value: 0}}
      """);

  /** A rule that sets res.n from a chain of lets, whose names sort along it or against it. */
  private static String chain(int length, boolean ascending, UnaryOperator<String> step) {
    IntFunction<String> name = i -> "v" + (ascending ? 1000 + i : 9000 - i);
    return IntStream.range(0, length)
        .mapToObj(i -> name.apply(i) + ": '" + step.apply(i == 0 ? "0" : name.apply(i - 1)) + "'")
        .collect(
            joining(", ", "{let: {", "}, do: {set: {res.n: " + name.apply(length - 1) + "}}}"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLongestChainsFitInsideTheDeepestLets(boolean ascending) {
    simulation.tick();
    run(simulation, chain(16, ascending, inner -> inner + " + tick".repeat(290)));
    assertThat(eval(simulation, "res.n")).isEqualTo(16 * 290L);
  }

  @Test
  void theDepthOfLetsIsLimitedHoweverTheyAreNamed() {
    assertThat(
            refusal(INVALID, "let/v1016", () -> run(simulation, chain(17, true, inner -> inner))))
        .contains("16 levels");
    assertThat(
            refusal(INVALID, "let/v8999", () -> run(simulation, chain(17, false, inner -> inner))))
        .contains("16 levels");
  }

  static Stream<String> tooDeep() {
    return Stream.of(
        "!".repeat(8000) + "true",
        "-".repeat(8000) + "pi",
        "1" + "+1".repeat(4000),
        "(".repeat(4000) + "1",
        "[1]" + ".take(1)".repeat(1000),
        "[1]" + "[0]".repeat(2500),
        "res" + ".n".repeat(4000),
        "true?1:".repeat(1100) + "1",
        "[1]" + ".map(x,[x])".repeat(40),
        "1".repeat(9000));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("tooDeep")
  void whatIsTooDeepIsRefusedWithAWayOut(String text) {
    assertThat(refusal(INVALID, "", () -> eval(simulation, text)))
        .containsAnyOf("Split it", "Flatten");
  }

  @Test
  void wideExpressionsNeedNoDeepStack() {
    assertThat(eval(simulation, "max(".repeat(12) + "7" + (",1".repeat(250) + ")").repeat(12)))
        .isEqualTo(7L);
    assertThat(eval(simulation, "true" + "&&true".repeat(1300))).isEqualTo(true);
    assertThat(eval(simulation, "[1]" + ".take(1)".repeat(280) + ".size()")).isEqualTo(1L);
    assertThat(eval(simulation, "[" + "1,".repeat(4000) + "1].size()")).isEqualTo(4001L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      range(1000000000000000000).size()                       | 100,000,000
      range(100000).sum(i, range(100000).sum(j, j))           | 100,000,000
      range(1000000000000000000).map(i, 1)                    | 8,388,608
      range(5000).map(i, range(5000).map(j, 1))               | 8,388,608
      [range(3000).map(i, 1)].map(x, range(3000).map(i, x))   | 8,388,608
      """)
  void aReadStopsAtItsLimitsAndTheNextStartsAfresh(String text, String limit) {
    assertThat(refusal(LIMIT, "", () -> eval(simulation, text))).contains(limit);
    assertThat(eval(simulation, "range(1000000000000000000).take(3).size()")).isEqualTo(3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {set: {s: s + s}}                                     | 1,048,576 characters
      {set: {bs: bs + bs}}                                  | 8,388,608 elements
      {if: "range(9000000000).exists(i, i < 0)", remove: s} | 1,000,000,000 list elements
      {spawn: {count: 5000001, set: {s: s}}}                | 5000000 entities
      """)
  void aRunawayRuleFailsItsTickByName(String action, String limit) {
    Simulation runaway =
        world(
            """
        components: {bs: list<bool>}
        entities: [{components: {s: ab, bs: [true]}}]
        rules: [{name: greedy, with: s, do: [%s]}]
        """
                .formatted(action));
    assertThatExceptionOfType(SystemFailedException.class)
        .isThrownBy(() -> IntStream.range(0, 30).forEach(i -> runaway.tick()))
        .withMessageContainingAll("greedy", limit);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "serial"})
  void whatOneRunWritesIsLimitedInEitherMode(String mode) {
    Simulation texts =
        world("components: {s: string}\nresources: {s: " + "x".repeat(1 << 16) + "}");
    spawn(texts, "[{count: 5000, components: {s: ''}}]");
    assertThat(
            refusal(
                LIMIT,
                "",
                () -> run(texts, "{with: s, mode: " + mode + ", do: {set: {s: res.s}}}")))
        .contains("16,777,216");
    assertThat(eval(texts, "entities(s).all(o, o.s == '')")).isEqualTo(true);
  }

  @Test
  void theListOfAnEachIsGivenBackWhenItEnds() {
    spawn(simulation, "[{count: 20000, components: {n: 0}}]");
    String zeros = "[" + "0,".repeat(999) + "0]";
    assertThat(
            run(simulation, "{with: n, do: {each: {i: '" + zeros + "'}, if: i > 0, despawn: self}}")
                .matched())
        .isEqualTo(20000);
  }

  @Test
  void nestedCountsAreAddedUpBeforeTheyFillTheHeap() {
    assertThat(
            refusal(
                LIMIT,
                "0/children/0/count",
                () -> spawn(simulation, "[{count: 2, children: [{count: 4999999, set: {n: 1}}]}]")))
        .contains("5000000");
  }
}
