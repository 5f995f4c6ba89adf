name: network
description: Each newcomer links to a node with a chance in proportion to its links, so a few hubs emerge.
tickRate: 10
components: {position: vec2}
resources:
  nodes: {type: int, value: 1000}
functions:
  degree: {args: {node: entity}, value: "node.neighbours('link').size()"}
entities:
  - {key: first, components: {position: [0, 0]}}
  - {key: second, components: {position: [40, 0]}}
  - {components: {relation: {graph: link, start: second, end: first}}}
rules:
  - name: join
    where: entities(position).size() < res.nodes
    let:
      partner: entities(position).pickBy(o, degree(o))
    do:
      - spawn:
          as: newcomer
          set: {position: "partner.position + rotate(vec2(60 / pow(tick, 0.3), 0), random(0, 2 * pi))"}
      - relate: {graph: link, start: newcomer, end: partner}
probes:
  largestHub: entities(position).max(o, degree(o))
  leaves: "entities(position).avg(o, degree(o) == 1 ? 1 : 0)"
sampleEvery: 10
view:
  size: 0.7 * sqrt(degree(self))
