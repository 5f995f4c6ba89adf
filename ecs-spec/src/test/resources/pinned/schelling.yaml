name: schelling
description: A mild preference for like neighbours sorts a town. Turn-taking on a grid, one household to a cell.
tickRate: 4
space: {size: [40, 40], grid: true}
components: {position: vec2, kind: int, happy: bool}
resources: {reach: 1, wanted: 3}
entities:
  - count: 1000
    components: {happy: false}
    set: {kind: index % 2}
rules:
  - name: move-in
    mode: serial
    with: [kind]
    without: [position]
    do:
      - set: {position: emptyCell()}
  - name: settle
    mode: serial
    with: [kind, position]
    let:
      content: near(res.reach).filter(o, o.kind == kind).size() >= res.wanted
    do:
      - set: {happy: content}
      - if: "!content"
        set: {position: emptyCell()}
probes:
  happy: entities(happy).filter(o, o.happy).size()
view:
  color: "kind == 0 ? '#ffb454' : '#38b6c8'"
  size: "happy ? 0.45 : 0.25"
