name: maze
description: A maze is dug by backtracking, and walkers take the shortest way to goals that they choose at random.
tickRate: 15
space: {size: [41, 41], grid: true, neighbours: 4}
components: {position: vec2, way: list<vec2>, trail: list<vec2>}
resources:
  walkers: {type: int, value: 4}
  arrivals: {type: int, value: 0}
layers:
  wall: {type: bool, set: "here != vec2(1, 1)"}
  trodden: float
entities:
  - {key: digger, components: {trail: [[1, 1]]}}
  - {count: res.walkers, components: {position: [1, 1], way: []}}
setup:
  - name: dig
    mode: serial
    with: [trail]
    repeat: {max: 10000}
    let:
      at: trail.last()
      next: cells(at, 2).filter(c, c.x % 2 == 1 && c.y % 2 == 1 && wall[c]).pick()
    do:
      - if: has(next)
        set: {"wall[next]": false, "wall[(at + next) / 2]": false, trail: "trail + [next]"}
        else: {set: {trail: trail.take(trail.size() - 1)}}
      - if: "!has(at)"
        despawn: self
rules:
  - name: plan
    with: [way]
    where: way.size() == 0
    let:
      goal: cells().filter(c, !wall[c] && c != position).pick()
    do: [{set: {way: "path(position, goal, c, wall[c] ? null : 1)"}}]
  - name: walk
    with: [way]
    do:
      - set: {position: way.first(), way: way.drop(1), "trodden[position]": 1}
      - if: way.size() == 1
        increase: {res.arrivals: 1}
  - name: fade
    cells: true
    do: [{set: {"trodden[here]": "trodden[here] * 0.98"}}]
invariants:
  nobodyIsInAWall: entities(way).all(o, !wall[o.position])
probes:
  arrivals: res.arrivals
view:
  ground: "wall[here] ? '#3b4a6b' : 'hsl(40 90% ' + string(4 + round(40 * trodden[here])) + '%)'"
  color: "'white'"
