name: boids
description: A flock forms from three local habits. Neighbour search in a space that wraps.
tickRate: 30
space: {size: [150, 150], wrap: true}
components: {position: vec2, velocity: vec2}
resources: {sight: 5, gap: 1, cohere: 0.03, separate: 0.015, align: 0.05, speed: 1}
entities:
  - count: 400
    set:
      position: vec2(random(0, 150), random(0, 150))
      velocity: normalize(vec2(random(-1, 1), random(-1, 1)))
rules:
  - name: flock
    with: [position, velocity]
    let:
      mates: near(res.sight)
      together: mates.sum(o, offset(position, o.position))
      apart: mates.filter(o, distance(position, o.position) < res.gap).sum(o, offset(o.position, position))
      along: mates.sum(o, o.velocity)
      pull: (together * res.cohere + apart * res.separate + along * res.align) / max(mates.size(), 1)
      heading: normalize(velocity + pull)
    do:
      - set:
          velocity: heading
          position: confine(position + heading * res.speed)
probes:
  alignment: length(entities(velocity).avg(o, o.velocity))
view:
  color: "'hsl(' + string(15 * round(degrees(atan2(velocity.y, velocity.x)) / 15)) + ' 85% 68%)'" # by heading
  size: 1.1
  heading: velocity
