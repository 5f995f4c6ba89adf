name: walkers
description: Two sprites walk to wherever you set their target. Named components, a group and observers.
tickRate: 60
components:
  position: vec2
  target: vec2
  sprite: {image: string, position: vec2, angle: float}
entities:
  - key: slow
    components: {image: logo.png, position: [0, 0], direction: 45, speed: 4}
  - key: fast
    components: {image: logo.png, position: [-100, 200], direction: 90, speed: 10}
groups:
  walking: {with: [position, target]}
rules:
  - name: go
    args: {to: vec2}
    with: [position]
    do:
      - set: {target: args.to}
  - name: create-sprite
    observe: [add]
    with: [image]
    do:
      - set: {sprite.image: image}
  - name: drop-sprite
    observe: [remove]
    with: [sprite]
    do:
      - emit: {event: spriteDropped, data: {image: old.sprite.image}}
  - name: walk
    with: [position, direction, speed, target]
    where: position != target
    let:
      heading: normalize(target - position)
      next: clamp(position + heading * speed, position, target)
    do:
      - set:
          position: next
          direction: degrees(atan2(heading.x, heading.y))
      - if: next == target
        remove: [target]
  - name: move-sprite
    observe: [add, change]
    with: [position, direction, sprite]
    do:
      - set: {sprite.position: position, sprite.angle: direction}
      - if: abs(direction - old.direction) > 1
        emit: {event: turned, data: {from: old.direction, to: direction}}
view:
  color: "speed > 5 ? '#ffb454' : '#6ea8ff'"
  size: 10
  label: self.key
  heading: vec2(sin(radians(direction)), cos(radians(direction)))
