name: ants
description: Ants carry food home and leave a scent that others follow, so the nearest pile goes first.
tickRate: 30
space: {size: [71, 71]}
components: {position: vec2, heading: vec2, laden: tag}
resources:
  ants: {type: int, value: 125}
  diffusion: 0.5
  evaporation: 0.1
  nest: {type: vec2, value: [35, 35]}
  piles: {type: list<vec2>, value: [[56, 35], [14, 14], [7, 63]]}
layers:
  scent: float
  food: {type: int, set: "res.piles.exists(p, distance(here, p) < 5) ? randomInt(1, 2) : 0"}
functions:
  appeal: {args: {p: vec2}, value: "laden ? -distance(p, res.nest) : scent[p]"}
  left: {args: {pile: vec2}, value: "food[pile] + cells(pile, 5).sum(c, food[c])"}
entities:
  - count: res.ants
    set: {position: res.nest, heading: "rotate(vec2(1, 0), random(0, 2 * pi))"}
rules:
  - name: take
    mode: serial
    with: [heading]
    without: [laden]
    where: food[position] > 0
    do:
      - increase: {"food[position]": -1}
      - set: {laden: true, heading: -heading}
  - name: drop
    with: [laden]
    do:
      - if: distance(position, res.nest) < 5
        set: {laden: false, heading: -heading}
        else: {increase: {"scent[position]": 60}}
  - name: sniff
    with: [heading]
    where: laden || (scent[position] >= 0.05 && scent[position] < 2)
    do:
      - set: {heading: "[0, pi / 4, -pi / 4].map(a, rotate(heading, a)).maxBy(h, appeal(position + h))"}
  - name: walk
    with: [heading]
    let:
      step: rotate(heading, radians(random(0, 40) - random(0, 40)))
    do:
      - if: confine(position + step) == position + step
        set: {position: position + step, heading: step}
        else: {set: {heading: -step}}
  - name: spread
    do: [{diffuse: {scent: res.diffusion}}]
  - name: fade
    cells: true
    do: [{set: {"scent[here]": "scent[here] * (1 - res.evaporation)"}}]
probes:
  near: left(res.piles[0])
  middle: left(res.piles[1])
  far: left(res.piles[2])
view:
  ground: >-
    food[here] > 0 ? '#4fc3f7' : distance(here, res.nest) < 5 ? '#7e57c2'
    : 'hsl(140 60% ' + string(6 + min(54, round(10 * scent[here]))) + '%)'
  color: "laden ? '#ffc857' : '#ff5d5d'"
  heading: heading
  size: 0.6
