package dev.orrery.spec.internal.expression.typing;

import static dev.orrery.spec.internal.model.Specs.node;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrapsTest {
  private static List<String> warnings(String spec) {
    return new WorldDefinition(
            node(
                "{name: w, dt: 0.3, space: {size: [9, 9], grid: true}, components: {position: vec2, n: int, time: float}, "
                    + spec
                    + "}"),
            Map.of())
        .build(List.of(), WorldLimits.DEFAULT)
        .warnings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
     entities: [{count: 2, set: {n: %s}}]                             | 'index // 2'    | 'div(index, 2)'  | /entities/0/set/n        | div(a, 2)
     entities: [{count: %s, set: {position: emptyCell()}}]            | 80              | 1                | /entities/0/set/position | mode: serial
     setup: {with: n, mode: %s, do: {set: {position: emptyCell()}}}   | sync            | serial           | /setup/do/set/position   | mode: serial
     setup: {with: n, do: {set: {position: 'confine(toward(position, position, 1)%s)'}}} | `` | + vec2(0.5, 0.5) | /setup/do/set/position | vec2(0.5, 0.5)
     groups: {g: {with: time, where: %s > 1}}                         | time            | self.time        | /groups/g/where          | self.time
     rules: [{name: r, with: n, do: {spawn: {%s: self}}}]             | copy            | clone            | /rules/0/do/spawn/copy   | clone: self
     setup: {with: n, do: [{relate: {graph: g, start: self, end: self}}]}, rules: [{name: r, with: n, do: [{despawn: outgoing('%s')}, {relate: {graph: h, start: self, end: self}}]}] | hh | h | /rules/0/do/0/despawn | 'hh'
     entities: [{set: {n: '%s'}}]                                     | entity(7).n     | 7                | /entities/0              | coalesce
     setup: {do: {despawn: '%s'}}                                     | entity(7)       | entities(n)      | /setup                   | skipped
     probes: {p: '%s ? 1 : 0'}                                        | time >= 0.9     | tick >= 3        | /probes/p                | tick >= 3
     """)
  void aTrapIsNamedWithItsPlaceAndTheRightSpelling(
      String spec, String trap, String right, String place, String advice) {
    assertThat(warnings(spec.formatted(trap)))
        .singleElement()
        .asString()
        .startsWith("At " + place + ": ")
        .contains(advice);
    assertThat(warnings(spec.formatted(right))).isEmpty();
  }

  @Test
  void aCommentInWordsIsNoTrap() {
    assertThat(warnings("probes: {p: '1 // the number of ants'}")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sinh(1)", "cosh(1)", "atan(1)", "log2(1)", "exp2(1)", "cbrt(1)"})
  void otherMathematicsIsNotSuggested(String call) {
    assertThatThrownBy(() -> eval(world(""), call))
        .isInstanceOf(WorldException.class)
        .hasMessageNotContaining("Did you mean");
  }

  @Test
  void anEmptyWhereIsAcceptedWithAWarning() {
    assertThat(warnings("rules: [{name: die, with: [n], where: null, do: [{despawn: self}]}]"))
        .singleElement()
        .asString()
        .startsWith("At /rules/0/where: It is empty");
  }
}
