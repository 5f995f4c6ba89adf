package dev.orrery.spec.internal.expression;

import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.spec.internal.model.Specs.refusal;
import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.spec.internal.model.Simulation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
  private final Simulation simulation =
      world(
          """
      components: {position: vec2, health: {current: float, max: float}, level: int, state: string, target: entity, enemy: tag, path: list<vec2>}
      resources: {gold: 1}
      prefabs: {wolf: {}}
      entities: [{key: a}]
      """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          positon.x                | 1  | Did you mean 'position'?
          health.curent            | 8  | Did you mean 'current'?
          health > 0               | 8  | Name one of its fields: current, max
          health - 1               | 8  | Name one of its fields: current, max
          res.gld                  | 5  | Did you mean 'gold'?
          1 + gold                 | 5  | Write res.gold
          sqtr(2)                  | 1  | Did you mean 'sqrt'?
          sqr(2)                   | 1  | sqrt(x) for the root
          Math.sqrt(2)             | 1  | Functions stand alone
          level = 3                | 7  | Compare with ==
          level += 1               | 8  | Use the action increase
          level++                  | 7  | Use the action increase
          level <> 3               | 8  | Write !=
          level > 1 and enemy      | 11 | Write &&
          not enemy                | 5  | Write ! for not
          not(enemy)               | 1  | Write ! for not
          level ** 2               | 8  | pow(a, b)
          level > 1 ? 2            | 14 | condition ? a : b
          if (enemy) 1 else 2      | 12 | condition ? a : b
          1 < level < 3            | 11 | a < b && b < c
          state == sick            | 10 | write 'sick' in quotes
          state in [sick, well]    | 11 | write 'sick' in quotes
          state == 'sick           | 10 | A quote is not closed
          'hp: ' + level           | 8  | string(...)
          '😀' + levl               | 7  | Did you mean 'level'?
          position + [1, 2]        | 10 | Write vec2(x, y)
          position * position      | 10 | dot(a, b)
          distance(self, target)   | 10 | as in self.position
          position.length()        | 10 | write length(vector)
          near(5).length           | 9  | size()
          near(5).length()         | 9  | size()
          near(5).count()          | 9  | size()
          near(5).size             | 9  | needs brackets: size()
          near(5).position         | 9  | first().position
          len(path)                | 1  | size()
          sum(path)                | 1  | value.sum(o, value)
          near(5).filter(o => o.b) | 18 | filter(o, o.hp > 0)
          near(5).filter(o -> o.b) | 19 | filter(o, o.hp > 0)
          near(5).sum(o.level)     | 9  | Expected sum(o, value)
          near(5).all(o, o.level)  | 18 | Expected a bool
          near(5).with(enmy)       | 14 | Did you mean 'enemy'?
          random                   | 1  | needs brackets: random()
          range(1e18)              | 7  | round, floor or int
          vec2(1                   | 5  | never closed
          {x: 1}                   | 1  | no map literals
          1u                       | 1  | no unsigned
          b'a'                     | 1  | bytes literals
          99999999999999999999     | 1  | 64 bits
          True                     | 1  | Write true or false
          !target                  | 2  | has(...)
          old.level                | 1  | a rule that has observe
          entity(a)                | 8  | write 'a' in quotes
          outgoing(likes)          | 10 | graph in quotes
          adjacent()               | 1  | needs a grid
          'a'.getClass()           | 5  | Known: contains, endsWith, size, startsWith
          """)
  void aWrongExpressionGetsItsColumnAndAWayOut(String text, int column, String advice) {
    assertThat(refusal(INVALID, "", () -> eval(simulation, text)))
        .startsWith("At column " + column + " of `" + text + "`: ")
        .contains(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          without: levl                             | without                   | Did you mean 'level'?
          when: level > 1                           | when                      | condition is where
          set: {level: 1}                           | set                       | Actions go under 'do'
          every: 1                                  | do                        | a list of actions
          order: level                              | order                     | mode: serial
          observe: changed                          | observe                   | Did you mean 'change'?
          observe: add, where: old.enemy            | where                     | Known: level
          where: [enemy, enemy]                     | where                     | joined with &&
          let: {level: level + 1}                   | let/level                 | write self.level
          let: {a: b, b: c, c: b}                   | let/c                     | cycle: b -> c -> b
          let: {a: b, b: levl}                      | let/b                     | Did you mean 'level'?
          args: {n: int}, where: n > 0              | where                     | Write args.n
          do: {set: {state: sick}}                  | do/set/state              | YAML value, "'sick'"
          do: {set: {state: very sick}}             | do/set/state              | YAML value, "'very sick'"
          do: {set: {state: enemy}}                 | do/set/state              | YAML value, "'enemy'"
          do: {set: {level: level / 2}}             | do/set/level              | round, floor or int
          do: {set: {position: [1, 2]}}             | do/set/position           | vec2(x, y)
          do: {set: {health: 5}}                    | do/set/health             | field by field
          do: {set: {health: {mx: 5}}}              | do/set/health/mx          | Did you mean 'max'?
          do: {set: {target: "'a'"}}                | do/set/target             | entity('key')
          do: {set: {target: near(1)}}              | do/set/target             | first()
          do: {set: {speed: 1}}                     | do/set/speed              | declared under components
          do: {set: {level: null}}                  | do/set/level              | use remove
          do: {set: level = 1}                      | do/set                    | An example: {hp: 10
          do: {add: [enemy]}                        | do/add                    | set adds a component
          do: {despawn: self, else: {}}             | do/else                   | beside its if
          do: [despawn]                             | do/0                      | {despawn: self}
          do: {spawn: wolf}                         | do/spawn                  | {prefab: wolf
          do: {spawn: {prefab: wolff}}              | do/spawn/prefab           | Did you mean 'wolf'?
          do: {spawn: {components: {level: level}}} | do/spawn/components/level | expressions go under set
          do: {spawn: {set: {levl: 1}}}             | do/spawn/set/levl         | Did you mean 'level'?
          do: {emit: died}                          | do/emit                   | {event: died
          do: {remove: health.max}                  | do/remove                 | a whole component
          do: {each: near(5), despawn: o}           | do/each                   | {o: near(5)}
          do: {relate: {graph: g, start: self}}     | do/relate/end             | Expected an expression
          """)
  void aWrongRuleGetsItsPlaceAndAWayOut(String keys, String place, String advice) {
    assertThat(refusal(INVALID, place, () -> put(simulation, "{with: level, " + keys + "}")))
        .contains(advice);
    assertThat(simulation.rules().all()).isEmpty();
  }
}
