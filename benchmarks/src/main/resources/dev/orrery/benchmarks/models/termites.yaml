name: termites
seed: $seed
space: {size: [$side, $side], grid: true, wrap: true}
components: {position: vec2, chip: tag, bug: {at: vec2, angle: float, state: string}}
resources: {density: 0.2, bugs: {type: int, value: $agents}}
entities:
  - {count: res.bugs, set: {bug: {at: "vec2(random(0, $side), random(0, $side))", angle: "random(0, 2 * pi)", state: "'search'"}}}
setup:
  - name: scatter
    do:
      - {each: {i: range($side * $side)}, if: chance(res.density), spawn: {set: {chip: true, position: "vec2(i % $side, floor(i / $side))"}}}
rules:
  - name: work
    mode: serial
    with: [bug]
    let:
      wood: near(confine(bug.at), 0).first()
      s: bug.state
      next: "s == 'search' && has(wood) ? 'carry' : s == 'carry' && has(wood) ? 'drop' : s == 'drop' && !has(wood) ? 'flee' : s == 'flee' && !has(wood) ? 'search' : s"
      angle: "next == 'drop' || next == 'flee' ? random(0, 2 * pi) : bug.angle + radians(randomInt(0, 49) - randomInt(0, 49))"
      p: "bug.at + vec2(cos(angle), sin(angle)) * (next == 'flee' || (s == 'search' && next == 'carry') ? 20 : 1)"
    do:
      - set: {bug: {at: "vec2(p.x % $side, p.y % $side)", angle: angle, state: next}}
      - {if: s == 'search' && next == 'carry', despawn: wood}
      - {if: s == 'drop' && next == 'flee', spawn: {set: {chip: true, position: confine(bug.at)}}}
