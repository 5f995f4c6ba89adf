name: wolf-sheep-layer
seed: $seed
space: {size: [$side, $side], grid: true}
components:
  position: vec2
  energy: float
  sheep: tag
  wolf: tag
resources:
  regrow: {type: int, value: 10}
  sheepBirth: 0.4
  wolfBirth: 0.2
layers:
  grassAt: {type: int, set: "chance(0.5) ? 0 : randomInt(1, res.regrow)"}
entities:
  - count: round($agents * 2 / 3)
    set: {sheep: true, energy: "randomInt(1, 10)", position: "vec2(randomInt(0, $side - 1), randomInt(0, $side - 1))"}
  - count: round($agents / 3)
    set: {wolf: true, energy: "randomInt(1, 26)", position: "vec2(randomInt(0, $side - 1), randomInt(0, $side - 1))"}
rules:
  - name: graze
    mode: serial
    with: [sheep]
    let:
      next: adjacent().pick()
      eats: grassAt[next] <= tick
      left: "energy - 1 + (eats ? 5 : 0)"
      breeds: left >= 1 && chance(res.sheepBirth)
    do:
      - set: {position: next, energy: "breeds ? left / 2 : left"}
      - if: eats
        set: {"grassAt[next]": tick + res.regrow}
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
      breeds: left >= 1 && chance(res.wolfBirth)
    do:
      - set: {position: next, energy: "breeds ? left / 2 : left"}
      - if: has(prey)
        despawn: prey
      - if: breeds
        spawn: {set: {wolf: true, position: next, energy: left / 2}}
      - if: left < 1
        despawn: self
