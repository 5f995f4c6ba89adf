name: snowflake
description: A hexagon freezes when exactly one of its six neighbours is ice.
tickRate: 4
space: {size: [71, 81], grid: true, neighbours: 6}
layers:
  ice: {type: bool, set: "here == vec2(35, 40)"}
  frozenAt: int
rules:
  - name: freeze
    cells: true
    where: tick < 32 && !ice[here] && cells(here, 1).filter(c, ice[c]).size() == 1
    do: [{set: {"ice[here]": true, "frozenAt[here]": tick}}]
probes:
  frozen: cells().filter(c, ice[c]).size()
view:
  ground: "ice[here] ? 'hsl(205 90% ' + string(96 - frozenAt[here] % 8 * 6) + '%)' : '#0f1626'"
