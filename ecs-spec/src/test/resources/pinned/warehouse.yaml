name: warehouse
description: A digital twin. Robots take jobs by priority; outside position fixes are upserted by key and correct the estimate.
tickRate: 10
space: {size: [60, 40]}
components:
  position: vec2
  robot: {speed: float}
  fix: vec2
  job: {priority: int}
resources:
  delivered: {type: int, value: 0}
prefabs:
  robot:
    components: {robot: {speed: 6}, position: [0, 0]}
entities:
  - {key: agv-1, prefab: robot, components: {position: [5, 5]}}
  - {key: agv-2, prefab: robot, components: {position: [55, 5]}}
  - {key: agv-3, prefab: robot, components: {position: [30, 35]}}
groups:
  jobs: {with: [job]}
rules:
  - name: correct
    observe: [add, change]
    with: [fix]
    do:
      - set: {position: fix}
  - name: order
    every: 10
    where: entities(job).size() < 20
    do:
      - spawn:
          set: {job.priority: "randomInt(1, 3)", position: "vec2(random(0, 60), random(0, 40))"}
  - name: dispatch
    mode: serial
    order: -job.priority
    with: [job, position]
    where: outgoing('assigned').size() == 0 && has(free)
    let:
      free: entities(robot).filter(o, o.incoming('assigned').size() == 0).minBy(o, distance(position, o.position))
    do:
      - relate: {graph: assigned, start: self, end: free}
  - name: drive
    with: [robot, position]
    where: has(task)
    let:
      task: incoming('assigned').first().relation.start
      next: toward(position, task.position, robot.speed * dt)
    do:
      - set: {position: next}
      - if: next == task.position
        do:
          - increase: {res.delivered: 1}
          - emit: {event: delivered, data: {robot: self.key}}
          - despawn: task
probes:
  delivered: res.delivered
  waiting: entities(job).size()
view:
  color: "has(robot) ? '#6ea8ff' : job.priority == 3 ? '#ff6b85' : job.priority == 2 ? '#ffb454' : '#a3b1c6'"
  size: "has(robot) ? 1.2 : 0.6"
  label: self.key
