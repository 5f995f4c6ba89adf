name: life
seed: $seed
space: {size: [$side, $side], grid: true, wrap: true}
components: {position: vec2, alive: tag}
entities:
  - count: $side * $side
    set:
      position: vec2(index % $side, floor(index / $side))
      alive: chance(0.3)
rules:
  - name: live
    with: [position]
    let:
      n: near(1).with(alive).size()
    do:
      - set: {alive: n == 3 || (alive && n == 2)}
