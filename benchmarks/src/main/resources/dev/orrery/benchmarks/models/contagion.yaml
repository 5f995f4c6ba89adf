name: contagion
seed: $seed
components: {person: tag, infected: tag}
resources: {spread: 0.1, recovery: 0.1}
entities:
  - count: $agents
    set: {person: true, infected: chance(0.1)}
setup:
  - with: [person]
    do:
      - each: {i: range(4)}
        relate: {graph: hears, start: self, end: entities(person).pick()}
rules:
  - name: spread
    with: [person]
    do:
      - if: infected && chance(res.recovery)
        remove: [infected]
      - if: "!infected && outgoing('hears').exists(r, r.relation.end.infected && chance(res.spread))"
        set: {infected: true}
