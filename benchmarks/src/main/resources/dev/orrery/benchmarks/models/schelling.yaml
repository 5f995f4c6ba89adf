name: schelling
seed: $seed
space: {size: [$side, $side], grid: true}
components: {position: vec2, kind: int}
resources:
  reach: 2
  wanted: {type: int, value: 8}
entities:
  - count: $agents
    set: {kind: index % 2}
setup:
  - mode: serial
    with: [kind]
    do:
      - set: {position: emptyCell()}
rules:
  - name: settle
    mode: serial
    with: [kind, position]
    where: near(res.reach).filter(o, o.kind == kind).size() < res.wanted
    do:
      - set: {position: emptyCell()}
