package dev.orrery.fuzz;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A small world that has every type, tie and verb. */
final class Garden {
  static final WorldLimits LIMITS = new WorldLimits(200, 64);

  static final String SPEC =
      """
      name: garden
      seed: 7
      modules: [motion]
      space: {component: position, size: [8, 8], wrap: true, grid: true, neighbours: 8}
      components:
        height: vec3
        hp: {now: int, max: float}
        foe: entity
        sick: tag
        alive: bool
        label: string
        path: list<vec2>
        grid: list<list<int>>
        friends: list<entity>
        memo: json
      resources: {gold: {type: int, value: 3}, queen: {type: entity, value: ant}, names: {type: list<string>, value: [a]}}
      layers: {scent: {type: float, set: here.x}, wall: bool}
      functions: {twice: {args: {x: float}, let: {y: x}, value: x + y}}
      invariants: {rich: res.gold != null}
      prefabs:
        egg: {components: {hp: {now: 1}, foe: yolk}, set: {label: "'egg'"}, children: [{key: yolk}]}
      entities:
        - key: ant
          components:
            {position: [1, 1], height: [1, 2, 3], hp: {now: 3, max: 9}, foe: bee, sick: {}, alive: true, label: a,
             path: [[1, 2]], grid: [[1], []], friends: [bee], memo: {a: [1, 2.5, null, 123456789012345678901]}, transform: {}}
          children:
            - {key: leg, components: {transform: {position: [1, 0, 0]}}, children: [{components: {transform: {}}}]}
            - {components: {disabled: {}}, linked: [{}]}
        - {key: bee, components: {position: [2, 1], velocity: [1, 0], hp: {now: 0}}}
        - {components: {relation: {graph: likes, start: ant, end: bee}}}
        - {prefab: egg, count: 2, set: {position: 'vec2(index, 3)'}}
      setup:
        - {with: [sick], do: {increase: {hp.now: 1}}}
      groups: {ill: {with: [sick], without: [velocity], where: hp.now > 0}}
      rules:
        - {name: age, with: [hp], every: 1, do: {set: {hp: {now: hp.now + 1}}}}
        - name: bite
          with: [hp, position]
          where: hp.now < 9
          mode: serial
          order: self.id
          let: {close: near(2)}
          do:
            - {each: {o: close}, if: o != foe, relate: {graph: likes, start: self, end: o, set: {label: label}}}
            - increase: {res.gold: 1, foe.hp.max: 0.5}
            - if: has(foe)
              do: [{spawn: {prefab: egg, count: 1, set: {position: position}}}, {remove: [sick]}, {despawn: foe}]
        - {name: mourn, with: [hp], observe: [remove, change], do: {emit: {event: hurt, data: {was: old.hp}}}}
        - {name: heal, with: [hp], args: {n: int}, do: {set: {hp.now: args.n}}}
        - {name: fade, cells: true, every: res.gold, do: {set: {'scent[here]': 'twice(scent[here])', 'wall[here]': true}}}
        - {name: spread, do: [{diffuse: {scent: 0.5}}, {later: {in: 0.05, call: heal, self: res.queen, args: {n: 1}}}]}
        - name: split
          with: [velocity]
          mode: serial
          repeat: {while: tick < 2, max: 2}
          do:
            - spawn: {clone: self, as: kid}
            - {let: {p: position}, if: 'wall[p]', increase: {'scent[p]': 1}, else: {remove: kid.velocity}}
      probes: {count: entities(hp).size()}
      sampleEvery: 1
      view: {color: label, size: hp.max, heading: velocity, label: self.key, ground: "'red'"}
      """;

  static final @Nullable Object TREE = Documents.read(SPEC, Format.YAML, DocumentLimits.DEFAULT);

  private Garden() {}

  static Simulation build() {
    return build(TREE);
  }

  static Simulation build(@Nullable Object spec) {
    WorldDefinition.Built built =
        new WorldDefinition(Node.root(spec), Map.of()).build(List.of(), LIMITS);
    Outcomes.checkIsProper(built.failure());
    return built.simulation();
  }
}
