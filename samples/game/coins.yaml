name: coins
description: Players race for coins in the fog, and each digs for a treasure that nobody else sees.
tickRate: 30
strict: true
space: { size: [60, 40] }
components:
  position: vec2
  coin: tag
  player: { name: string, score: int, heading: vec2, treasure: vec2 }
resources:
  speed: { type: float, value: 15 }
  sight: { type: float, value: 18 }
functions:
  anywhere: { args: {}, value: "vec2(random(1, 59), random(1, 39))" }
prefabs:
  player:
    set: { position: anywhere(), player.treasure: anywhere() }
entities:
  - count: 12
    components: { coin: {} }
    set: { position: anywhere() }

players:
  join: anyone
  prefab: player
  name: player.name
  max: 16
  leaveAfter: 10
  calls: [steer]
  sees:
    around:
      with: [position]
      within: res.sight
      # Tenths of a unit are fine enough to draw, and compress well.
      show: { x: round(10 * position.x), y: round(10 * position.y), name: player.name }
    secrets:
      with: [player]
      where: self == viewer
      show: { treasure: player.treasure, sight: res.sight }
    scores:
      with: [player]
      show: { name: player.name, score: player.score }

rules:
  # A client sends only a direction, so the world decides how fast anyone goes.
  - name: steer
    args: { heading: vec2 }
    with: [player]
    do:
      - set: { player.heading: normalize(args.heading) }
  - name: move
    with: [player, position]
    do:
      - set:
          position: confine(position + player.heading * res.speed * dt)
  # The coin picks its finder, so two players never share one.
  - name: collect
    with: [coin, position]
    let:
      finder: near(1.5).with(player).minBy(o, distance(position, o.position))
    where: has(finder)
    do:
      - increase: { finder.player.score: 1 }
      - set: { position: anywhere() }
  - name: dig
    with: [player, position]
    where: distance(position, player.treasure) < 1.5
    do:
      - increase: { player.score: 5 }
      - set: { player.treasure: anywhere() }
      - emit: { event: dug, to: all, data: { name: player.name } }
view: # for the explorer
  color: "coin ? 'gold' : 'deepskyblue'"
  size: "coin ? 0.5 : 1.0"
  label: player.name
