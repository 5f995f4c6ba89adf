name: coins
seed: $seed
components: {wealth: int}
entities:
  - {count: $agents, components: {wealth: 1}}
rules:
  - name: give
    mode: serial
    with: [wealth]
    where: wealth > 0
    let:
      other: entities(wealth).pick()
    do:
      - increase: {wealth: -1, other.wealth: 1}
