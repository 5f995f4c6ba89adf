/** The model that a new world begins with. */
export const STARTER = `# Edit this, and press Apply. Ctrl+Space lists what fits.
name: my-world
description: Walkers pass on a rumour.
space: {size: [100, 100], wrap: true}

components: # what an entity can have
  position: vec2
  knows: tag

resources: # values of the whole world, as res.speed
  speed: 1
  chatter: 0.2

entities: # what is there at tick 0
  - count: 200
    set:
      position: vec2(random(0, 100), random(0, 100))
      knows: index == 0

rules: # what happens in each tick
  - name: walk
    with: [position]
    let:
      step: rotate(vec2(res.speed, 0), random(0, 2 * pi))
    do:
      - set:
          position: confine(position + step)
  - name: hear
    with: [position]
    without: [knows]
    where: near(4).exists(o, o.knows) && chance(res.chatter)
    do:
      - set: {knows: true}

probes: # what is plotted
  informed: entities(knows).size()

view:
  color: "knows ? 'gold' : 'steelblue'"
  size: 0.8
  sliders:
    speed: {min: 0, max: 5, step: 0.1}
`;
