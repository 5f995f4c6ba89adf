name: wolf-sheep
description: Sheep eat grass and wolves eat sheep, one at a time, so that no meal is eaten twice.
tickRate: 10
space: {size: [25, 25], grid: true}
components:
  position: vec2
  energy: float
  grass: {readyAt: int}
  sheep: tag
  wolf: tag
resources:
  regrow: {type: int, value: 20}
  sheepBirth: 0.2
  wolfBirth: 0.1
  meals: {type: int, value: 0}
entities:
  - count: 625
    set:
      position: vec2(index % 25, floor(index / 25))
      grass.readyAt: "chance(0.5) ? 0 : randomInt(1, res.regrow)"
  - count: 60
    set: {sheep: true, energy: "randomInt(1, 10)", position: "vec2(randomInt(0, 24), randomInt(0, 24))"}
  - count: 40
    set: {wolf: true, energy: "randomInt(1, 26)", position: "vec2(randomInt(0, 24), randomInt(0, 24))"}
rules:
  - name: graze
    mode: serial
    with: [sheep]
    let:
      next: adjacent().pick()
      food: near(next, 0).filter(o, o.grass.readyAt <= tick).first()
      left: "energy - 1 + (has(food) ? 5 : 0)"
      breeds: left >= 1 && chance(res.sheepBirth)
    do:
      - set: {position: next, energy: "breeds ? left / 2 : left"}
      - if: has(food)
        set: {food.grass.readyAt: tick + res.regrow}
      - if: breeds
        spawn: {set: {sheep: true, position: next, energy: left / 2}}
      - if: left < 1
        despawn: self
  - name: hunt
    mode: serial
    with: [wolf]
    let:
      next: adjacent().pick()
      prey: near(next, 0).with(sheep).pick()
      left: "energy - 1 + (has(prey) ? 13 : 0)"
      breeds: left >= 0 && chance(res.wolfBirth)
    do:
      - set: {position: next, energy: "breeds ? left / 2 : left"}
      - if: has(prey)
        do:
          - despawn: prey
          - increase: {res.meals: 1}
      - if: breeds
        spawn: {set: {wolf: true, position: next, energy: left / 2}}
      - if: left < 0
        despawn: self
probes:
  sheep: entities(sheep).size()
  wolves: entities(wolf).size()
  grass: entities(grass).filter(o, o.grass.readyAt <= tick).size()
view:
  color: "wolf ? '#ff5d5d' : sheep ? 'ivory' : grass.readyAt <= tick ? '#3f7d47' : '#3a3229'"
  size: "has(grass) ? 0.5 : wolf ? 0.36 : 0.28"
