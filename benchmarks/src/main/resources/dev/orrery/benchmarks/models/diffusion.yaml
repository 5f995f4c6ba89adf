name: diffusion
seed: $seed
space: {size: [$side, $side], grid: true, wrap: true}
layers:
  heat: {set: random()}
rules:
  - name: spread
    do: [{diffuse: {heat: 0.5}}]
