name: explosion
description: Each blast relates itself to what it hits; a join by victim applies the damage and credits one kill.
paused: true
components:
  position: vec2
  explosion: {damage: float, radius: float}
  health: float
  damage: float
  kill: tag
  spent: tag
entities:
  - {key: bunker, components: {position: [0, 0], health: 100}}
  - {key: scout, components: {position: [9, 0], health: 80}}
  - {key: depot, components: {position: [40, 0], health: 50}}
  - {key: first, components: {position: [4, 0], explosion: {damage: 60, radius: 5}}}
  - {key: second, components: {position: [-3, 0], explosion: {damage: 60, radius: 5}}}
  - {key: third, components: {position: [0, 3], explosion: {damage: 60, radius: 5}}}
rules:
  - name: clear # despawning a blast takes its relations with it
    with: [spent]
    do:
      - despawn: self
  - name: blast
    with: [explosion, position]
    do:
      - each: {victim: near(explosion.radius).with(health)}
        relate: {graph: hits, start: self, end: victim, set: {damage: explosion.damage}}
      - set: {spent: true}
  - name: hurt
    mode: serial
    order: self.id
    with: [relation, damage]
    let:
      victim: relation.end
    do:
      - increase: {victim.health: -damage}
      - if: victim.health > 0 && victim.health <= damage
        do:
          - set: {kill: true}
          - emit: {event: killed, data: {victim: victim.key, by: relation.start.key}}
view:
  color: "has(explosion) ? '#ff9f4355' : health > 0 ? '#3ddc97' : 'gray'"
  size: coalesce(explosion.radius, 0.7)
  label: self.key
