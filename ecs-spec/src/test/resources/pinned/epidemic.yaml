name: epidemic
description: An infection spreads through a wandering crowd. Fork it, lower the contagion, compare the curves.
tickRate: 30
space: {size: [100, 100], wrap: true}
components:
  position: vec2
  sick: {until: int}
  immune: tag
resources:
  contagion: 0.08
  reach: 2
  duration: {type: int, value: 40}
prefabs:
  person:
    set: {position: "vec2(random(0, 100), random(0, 100))"}
entities:
  - {prefab: person, count: 1990}
  - {prefab: person, count: 10, components: {sick: {until: 40}}}
rules:
  - name: wander
    with: [position]
    do:
      - set: {position: "confine(position + vec2(normal(0, 0.5), normal(0, 0.5)))"}
  - name: infect
    with: [position]
    without: [sick, immune]
    where: near(res.reach).with(sick).exists(o, chance(res.contagion))
    do:
      - set: {sick.until: tick + res.duration}
  - name: recover
    with: [sick]
    where: sick.until <= tick
    do:
      - remove: [sick]
      - set: {immune: true}
probes:
  healthy: entities(position).without(sick, immune).size()
  sick: entities(sick).size()
  immune: entities(immune).size()
view:
  color: "has(sick) ? '#ff6b85' : immune ? '#3ddc97' : '#5b7bb5'"
  size: "has(sick) ? 0.65 : 0.5"
