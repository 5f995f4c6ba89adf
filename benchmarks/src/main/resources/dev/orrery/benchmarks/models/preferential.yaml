name: preferential
seed: $seed
components: {node: tag, wants: entity}
entities:
  - {key: a, components: {node: {}}}
  - {key: b, components: {node: {}}}
  - {components: {relation: {graph: link, start: a, end: b}}}
rules:
  # A spawn cannot be named by a later action, so the newcomer notes its partner and a second rule links them.
  - name: join
    let: {ticket: entities(relation).pick()}
    do: [{spawn: {set: {node: true, wants: "[ticket.relation.start, ticket.relation.end].pick()"}}}]
  - name: attach
    with: [wants]
    do:
      - relate: {graph: link, start: self, end: wants}
      - remove: [wants]
