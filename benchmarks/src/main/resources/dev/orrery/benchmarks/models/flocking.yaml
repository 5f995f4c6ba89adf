name: flocking
seed: $seed
space: {size: [$side, $side], wrap: true}
components: {position: vec2, velocity: vec2}
resources: {sight: 15, gap: 1, cohere: 0.03, separate: 0.015, align: 0.05}
entities:
  - count: $agents
    set:
      position: vec2(random(0, $side), random(0, $side))
      velocity: normalize(vec2(random(-1, 1), random(-1, 1)))
rules:
  - name: flock
    with: [position, velocity]
    let:
      mates: near(res.sight)
      pull: >-
        mates.sum(o, offset(position, o.position)
        * (distance(position, o.position) < res.gap ? res.cohere - res.separate : res.cohere)
        + o.velocity * res.align)
      heading: normalize(velocity + pull / max(mates.size(), 1))
    do:
      - set:
          velocity: heading
          position: confine(position + heading)
