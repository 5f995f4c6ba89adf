name: skirmish
description: Two armies earn gold, build tanks and fight. Prefabs, targets, projectiles and production queues.
tickRate: 30
seed: 1
space: {size: [200, 120]}
components:
  position: vec2
  velocity: vec2
  health: {current: int, max: int}
  team: entity
  purse: {gold: int, income: int}
  movement: {kind: string, speed: float}
  weapon: {range: float, damage: int, cooldown: float, readyAt: float}
  target: entity
  projectile: {damage: int, speed: float}
  building: tag
  production: {queue: list<string>, readyAt: float}
resources:
  price: {type: int, value: 50}
prefabs:
  tank:
    components:
      position: [0, 0]
      velocity: [0, 0]
      health: {current: 100, max: 100}
      movement: {kind: land, speed: 8}
      weapon: {range: 15, damage: 20, cooldown: 1}
  gunship:
    prefab: tank
    components:
      health: {current: 60, max: 60}
      movement: {kind: air, speed: 16}
  factory:
    components:
      building: {}
      health: {current: 600, max: 600}
      production: {queue: [tank, tank, gunship]}
entities:
  - {key: red, components: {purse: {gold: 100, income: 30}}}
  - {key: blue, components: {purse: {gold: 100, income: 20}}}
  - {prefab: factory, components: {team: red, position: [10, 40]}}
  - {prefab: factory, components: {team: red, position: [10, 80]}}
  - {prefab: factory, components: {team: blue, position: [190, 60]}}
  - prefab: tank
    count: 12
    components: {team: red}
    set: {position: "vec2(random(20, 50), random(10, 110))"}
  - prefab: tank
    count: 14
    components: {team: blue}
    set: {position: "vec2(random(150, 180), random(10, 110))"}
groups:
  units: {with: [movement, health]}
  wounded: {with: [health], where: health.current < health.max}
rules:
  - name: aim
    with: [weapon, position, team]
    where: target == null || tick % 15 == 0
    do:
      - set:
          target: entities(health, team).filter(o, o.team != team).minBy(o, distance(position, o.position))
  - name: steer
    with: [movement, velocity, weapon]
    do:
      - set:
          velocity: >-
            distance(position, target.position) > weapon.range
            ? normalize(target.position - position) * movement.speed : vec2(0, 0)
  - name: move
    with: [position, velocity]
    do:
      - set: {position: position + velocity * dt}
  - name: fire
    with: [weapon, position, target]
    where: weapon.readyAt <= time && distance(position, target.position) <= weapon.range
    do:
      - set: {weapon.readyAt: time + weapon.cooldown}
      - spawn:
          set:
            position: position
            target: target
            projectile.damage: weapon.damage
            projectile.speed: 60
  - name: fly
    with: [projectile, position]
    let:
      next: toward(position, target.position, projectile.speed * dt)
      hit: next == target.position
    do:
      - set: {position: next}
      - if: hit
        increase: {target.health.current: -projectile.damage}
      - if: hit || target == null
        despawn: self
  - name: die
    with: [health]
    where: health.current <= 0
    do:
      - emit: {event: destroyed, data: {team: team.key, building: building}}
      - despawn: self
  - name: produce
    mode: serial # factories share a purse
    with: [production, position, team]
    where: production.readyAt <= time && team.purse.gold >= res.price
    let:
      order: production.queue.first()
      gate: position + vec2(0, random(-8, 8))
    do:
      - increase: {team.purse.gold: -res.price}
      - set:
          production: {queue: "production.queue.drop(1) + [order]", readyAt: time + 2}
      - if: order == 'tank'
        spawn: {prefab: tank, set: {position: gate, team: team}}
      - if: order == 'gunship'
        spawn: {prefab: gunship, set: {position: gate, team: team}}
  - name: earn
    every: 30
    with: [purse]
    do:
      - increase: {purse.gold: purse.income}
probes:
  red: entities(health).filter(o, o.team.key == 'red').size()
  blue: entities(health).filter(o, o.team.key == 'blue').size()
view:
  color: "has(projectile) ? 'gold' : team.key == 'red' ? '#ff6b85' : '#6ea8ff'"
  size: "building ? 4.0 : has(projectile) ? 0.5 : 0.8 + health.current / health.max"
  heading: velocity
