name: orrery
description: Moons circle planets that circle a sun. A hierarchy of transforms, from one prefab.
tickRate: 60
space: {component: worldTransform.position}
components:
  spin: float
  body: {color: string, radius: float}
prefabs:
  arm:
    components: {transform: {}, spin: 30}
    children:
      - components:
          name: planet
          transform: {position: [40, 0, 0]}
          body: {color: steelblue, radius: 3}
          spin: 120
        children:
          - components:
              name: moon
              transform: {position: [8, 0, 0]}
              body: {color: silver, radius: 1}
entities:
  - key: sun
    components: {name: sun, transform: {}, body: {color: gold, radius: 8}}
    children:
      - prefab: arm
        count: 4
        set:
          spin: 60 / (index + 1)
          transform.scale: vec3(1, 1, 1) * (0.5 + 0.5 * index)
rules:
  - name: spin
    with: [transform, spin]
    do:
      - set: {transform.rotation.z: (transform.rotation.z + spin * dt) % 360}
view:
  color: coalesce(body.color, 'transparent')
  size: body.radius * length(worldTransform.right) # scaled as its orbit is
