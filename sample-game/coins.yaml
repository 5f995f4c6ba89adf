name: coins
description: Players race for coins.
tickRate: 30
strict: true
space: { size: [60, 40] }
components:
  position: vec2
  coin: tag
  player: { name: string, score: int, heading: vec2, seenAt: float }
resources:
  speed: { type: float, value: 15 }
  patience: { type: float, value: 10 } # seconds of silence after which a player is dropped
prefabs:
  player:
    set:
      position: vec2(random(1, 59), random(1, 39))
      player.seenAt: time
entities:
  - count: 12
    components: { coin: {} }
    set:
      position: vec2(random(1, 59), random(1, 39))
rules:
  # A client sends only a direction, so the world decides how fast anyone goes.
  - name: steer
    args: { heading: vec2 }
    with: [player]
    do:
      - set: { player.heading: normalize(args.heading), player.seenAt: time }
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
      - set:
          position: vec2(random(1, 59), random(1, 39))
  - name: drop-silent
    with: [player]
    where: time - player.seenAt > res.patience
    do:
      - despawn: self
view: # for the explorer
  color: "coin ? 'gold' : 'deepskyblue'"
  size: "coin ? 0.5 : 1.0"
  label: player.name
