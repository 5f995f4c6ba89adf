name: life-layer
seed: $seed
space: {size: [$side, $side], grid: true, wrap: true}
layers:
  alive: {type: bool, set: chance(0.3)}
rules:
  - name: live
    cells: true
    let:
      n: cells(here, 1).filter(c, alive[c]).size()
    do:
      - set: {"alive[here]": "n == 3 || (alive[here] && n == 2)"}
