package dev.orrery.spec.internal.rules;

import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.column;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where compiled code takes a faster way, it gives what the plain way gives. */
class ShortcutsTest {
  private final Simulation town =
      world(
          """
          space: {size: [12, 12], grid: true}
          components: {position: vec2, kind: int, odd: tag}
          entities:
            - {key: a, components: {position: [5, 5], kind: 1}}
            - count: 140
              set: {position: "vec2(randomInt(0, 11), randomInt(0, 11))", kind: index % 3, odd: chance(0.5)}
            - {count: 40, set: {position: "vec2(randomInt(0, 11), randomInt(0, 11))"}}
          """);

  @ParameterizedTest
  @ValueSource(strings = {"<", "<=", ">", ">="})
  void aCountThatStopsEarlyComparesAsTheWholeCount(String operator) {
    for (String test : List.of("o.kind == kind", "o.kind != kind", "o.odd")) {
      String count = "near(2).filter(o, %s).size()".formatted(test);
      String plain =
          "entities(position).map(o, o != self && distance(position, o.position) + 0 <= 2 && %s ? 1 : 0).sum(i, i)"
              .formatted(test);
      assertThat(eval(town, count)).isEqualTo(eval(town, plain)).isNotEqualTo(0L);
      for (String bound : List.of("b", "b + 0.5", "b / 0")) {
        String all = "range(30).map(i, i - 2).map(b, %s " + operator + " " + bound + ")";
        assertThat(eval(town, all.formatted(count))).isEqualTo(eval(town, all.formatted(plain)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<", "<=", ">", ">="})
  void aDistanceComparesAsItsValueDoes(String operator) {
    String all =
        "[0, 1e-300, 1e-3, 1, 1e154, 1e300, 1 / 0].map(s, [-5, 0, 4.999999999999999, 5, 5.000000000000001, 0 / 0]"
            + ".map(b, distance(vec2(0, 0), vec2(3 * s, 4 * s)) %s "
            + operator
            + " b * s))";
    Simulation open = world("");

    assertThat(eval(open, all.formatted(""))).isEqualTo(eval(open, all.formatted("+ 0")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{size: [90, 60], wrap: true}", "{size: [90, 60], grid: true}"})
  void theClosestIsFoundFromTheInsideOutAsByAFullScan(String space) {
    Simulation field =
        world(
            """
     space: %s
     components: {position: vec2, kind: int, n: int}
     entities:
       - {count: 400, set: {position: "vec2(randomInt(0, 89), randomInt(0, 59))", kind: index %% 100}}
       - {count: 3, set: {kind: 100 + index}}
       - {count: 9, set: {kind: 1}}
       - {count: 9, set: {position: "vec2(index, 1)", kind: 2, disabled: true}}
     """
                .formatted(space));
    run(field, "{with: kind, do: {set: {position: 'vec2([1 / 0, 0 / 0, 1e9][kind - 100], 0)'}}}");
    for (String list :
        List.of(
            "entities(kind)",
            "entities(disabled)",
            "entities(kind).filter(o, o != e)",
            "entities(kind).filter(o, o != e).filter(o, o.kind == e.kind)",
            "entities(kind).filter(o, o.kind == 100 + e.id % 4)")) {
      String all =
          "entities(kind).map(e, coalesce("
              + list
              + ".minBy(o, distance(e.position, o.position)@).id, 0))";
      assertThat(eval(field, all.replace("@", "")))
          .as(list)
          .isEqualTo(eval(field, all.replace("@", " + 0")));
    }
  }

  /** Either would visit 2.5 billion elements if each entity went through all. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "entities(n).filter(o, o != self).minBy(o, distance(position, o.position)).n == max(n - 1, 1 - n)",
        "entities(n).max(o, o.n) == 49999"
      })
  void aQuestionAboutAllCostsEachEntityLittle(String question) {
    Simulation row =
        world(
            "components: {position: vec2, n: int}\nentities: [{count: 50000, set: {n: index, position: 'vec2(index, 0)'}}]");

    assertThat(run(row, "{with: n, where: '" + question + "', do: {set: {n: 0}}}").matched())
        .isEqualTo(50000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAdjacentCellIsPickedAsFromTheListOfThem(boolean wrap) {
    List<List<Object>> outcomes = new ArrayList<>();
    for (String list : List.of("adjacent()", "adjacent().take(8)")) {
      Simulation grid =
          world(
              """
              space: {size: [6, 5], grid: true, wrap: %s}
              components: {position: vec2}
              entities: [{count: 300, set: {position: "vec2(randomInt(0, 11) / 2, randomInt(0, 4))"}}]
              """
                  .formatted(wrap));
      run(grid, "{with: position, do: {set: {position: '" + list + ".pick()'}}}");
      outcomes.add(column(grid.world(), "position"));
    }

    assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
    assertThat(Set.copyOf(outcomes.get(0))).hasSize(30);
  }

  /** The second action has its effect first, so the first has the last word. */
  @Test
  void aSerialTurnAppliesItsEffectsInTheOrderInWhichTheyCame() {
    Simulation one = world("components: {n: int}\nentities: [{components: {n: 0}}]");

    run(
        one,
        "{with: n, mode: serial, do: {each: {i: range(2)}, do: [{if: i == 1, set: {n: 10}}, {if: i == 0, set: {n: 20}}]}}");

    assertThat(column(one.world(), "n")).containsExactly(10L);
  }

  @Test
  void aLargeCrowdTakesItsTurnsThoughSomeHaveDiedAhead() {
    Simulation crowd = world("components: {n: int}\nentities: [{count: 9001, set: {n: index}}]");

    RunReport report =
        run(
            crowd,
            "{with: n, mode: serial, order: n, do: [{increase: {n: 1}}, {despawn: entity(self.id + 1)}]}");

    assertThat(report.matched()).isEqualTo(4501);
    assertThat(column(crowd.world(), "n")).hasSize(4501).allMatch(n -> (Long) n % 2 == 1);
  }

  @Test
  void whatIsTheSameForAllIsWorkedOutAgainAfterATurnsEffects() {
    Simulation queue = world("components: {n: int}\nentities: [{count: 4, components: {n: 1}}]");

    run(
        queue,
        "{with: n, mode: serial, order: self.id, do: {set: {n: 'entities(n).sum(o, o.n)'}}}");

    assertThat(column(queue.world(), "n")).containsExactly(4L, 7L, 13L, 25L);
  }

  @Test
  void aLoopReadsMoreFieldsThanItKeepsAtHand() {
    String fields = IntStream.range(0, 40).mapToObj(i -> "f" + i + ": " + i).collect(joining(", "));
    String sum =
        IntStream.range(0, 40).mapToObj(i -> "o.s.f" + i + " + s.f" + i).collect(joining(" + "));
    Simulation wide =
        world(
            "entities: [{key: a, components: {s: {%s}}}, {components: {t: 1}}, {components: {t: 1, s: {%s}}}]"
                .formatted(fields, fields));

    assertThat(eval(wide, "entities().map(o, " + sum + ")")).isEqualTo(List.of(1560.0, 1560.0));
  }

  @Test
  void birthsOfOneShapeAndOfOthersKeepTheirOrderAndValues() {
    Simulation parents =
        world(
            """
            components: {n: int, w: float, child: {of: int, at: vec2, spare: float}, big: tag}
            entities: [{count: 6, set: {n: index, w: "index == 4 ? null : index"}}]
            """);

    RunReport report =
        run(
            parents,
            "{with: n, do: {spawn: {set: {child.of: n, child.at: 'vec2(n, w)', big: n != 2}}}}");

    assertThat(report.skipped()).isEqualTo(1);
    assertThat(eval(parents, "entities(child).map(o, [o.child.of, o.child.at.y, o.big ? 1 : 0])"))
        .hasToString(
            "[[0.0, 0.0, 1.0], [1.0, 1.0, 1.0], [2.0, 2.0, 0.0], [3.0, 3.0, 1.0], [4.0, 0.0, 1.0], [5.0, 5.0, 1.0]]");
  }

  /** Each would pass the limit of work if every turn went through all. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "where: 'near(1).exists(o, o.m)', do: {increase: {n: 1}}",
        "let: {all: near(1)}, where: 'all.first().id <= 2', do: {increase: {n: 1}}",
        "mode: serial, order: self.id, do: {despawn: entities(m).first()}"
      })
  void aCrowdOnOnePointCostsEachEntityLittle(String rule) {
    int size = rule.contains("despawn") ? 400_000 : 50_000;
    Simulation crowd =
        world(
            "components: {position: vec2, m: tag, n: int}\nentities: [{count: "
                + size
                + ", components: {position: [1, 1], m: {}, n: 0}}]");
    assertThat(run(crowd, "{with: n, " + rule + "}").matched()).isEqualTo(size);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{size: [9, 9], grid: true}"})
  void aLoopGoesOnPastTheFirstOfACrowd(String space) {
    Simulation crowd =
        world(
            "space: "
                + space
                + "\ncomponents: {position: vec2, n: int, found: list<int>}\nentities: [{count: 700, set: {position: 'vec2(index % 2, 1)', n: index}}]");
    run(
        crowd,
        """
   {with: n, let: {all: near(1)}, do: {set: {found: "[all.filter(o, o.n >= n).first().n, all.take(600).sum(o, o.n),
     all.filter(a, all.size() > 0 && a.n > 100).first().n]"}}}""");
    assertThat(column(crowd.world(), "found").get(650)).isEqualTo(List.of(651L, 599L * 300, 101L));
    assertThat(column(crowd.world(), "found").get(5)).isEqualTo(List.of(6L, 601L * 300 - 5, 101L));
  }

  /**
   * Members come and go between turns, which a filter that is listed anew each time must agree
   * with.
   */
  @Test
  void aGroupIsFollowedFromTurnToTurn() {
    List<String> checksums = new ArrayList<>();
    for (String list : List.of("entities(m)", "entities(n).filter(o, o.m).sortBy(o, o.id)")) {
      Simulation changing =
          world(
              "components: {n: int, m: tag}\nentities: [{count: 600, set: {n: index, m: chance(0.5)}}]");
      run(
          changing,
          """
    {with: n, mode: serial, let: {one: '@.pick()'}, do: [
      {set: {m: chance(0.5), n: '@.take(n % 200).sum(o, o.id) + @[n % 90].id'}},
      {if: chance(0.2), despawn: one}, {if: chance(0.2), spawn: {count: 'chance(0.1) ? 70 : 1', set: {n: 0, m: true}}}]}"""
              .replace("@", list));
      checksums.add(changing.world().checksum());
    }
    assertThat(checksums.get(0)).isEqualTo(checksums.get(1));
  }

  @Test
  void laterCopiesOfAPrefabAreLaidOverEachOtherAsTheFirstAre() {
    Simulation herd =
        world(
            """
   components: {a: int, b: int, c: int, s: {x: int, y: int}, name: string}
   prefabs: {cow: {components: {s: {x: 7, y: 8}}, set: {a: index, b: index, c: index}}}
   entities:
     - count: 9
       prefab: cow
       components: {b: -1}
       set: {c: "index % 3 == 0 ? null : 10 * index", s.y: index, name: "index < 5 ? 'p' : 'q'"}
   """);
    assertThat(eval(herd, "entities(a).drop(6).map(o, [o.a, o.b, o.c, o.s.x, o.s.y])"))
        .hasToString("[[6, -1, 6, 7, 6], [7, -1, 70, 7, 7], [8, -1, 80, 7, 8]]");
    Simulation plain =
        world(
            "components: {a: int, name: string}\nprefabs: {cow: {set: {a: index}}}\nentities: [{count: 9, prefab: cow, set: {name: \"index < 5 ? 'p' : 'q'\"}}]");
    assertThat(eval(plain, "entities(a).map(o, o.name + string(o.a))"))
        .hasToString("[p0, p1, p2, p3, p4, q5, q6, q7, q8]");
  }

  @Test
  void aRuleMayHaveMoreActionsThanFitInOneMethod() {
    Simulation one = world("components: {n: int}\nentities: [{components: {n: 0}}]");

    run(one, "{with: n, do: [" + "{if: n == 0, increase: {n: 1}}, ".repeat(700) + "]}");

    assertThat(column(one.world(), "n")).containsExactly(700L);
  }
}
