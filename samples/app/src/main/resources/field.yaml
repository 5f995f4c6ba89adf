description: Two camps, whose soldiers fight whoever comes into sight.
tickRate: 10
modules: [skirmish]
space: {component: position.at, size: [40, 20]}
view: {color: team.name}
entities:
  - key: red
    components: {position: {at: [15, 8]}, team: {name: red}, health: {maxPoints: 2000}, barracks: {every: PT2S}}
  - key: blue
    components: {position: {at: [25, 8]}, team: {name: blue}, health: {maxPoints: 2000}, barracks: {every: PT2S}}
