name: queue
description: Customers arrive at random and wait for one server. The mean stay tends to 1 / (service - arrival).
dt: 1
components: {arrived: float}
resources:
  arrival: 0.8
  service: 1.0
  served: {type: int, value: 0}
  stayed: 0.0
setup:
  - do: [{later: {in: exponential(res.arrival), call: arrive}}]
rules:
  - name: arrive
    args: {}
    do:
      - spawn: {as: customer, set: {arrived: due()}}
      - if: entities(arrived).size() == 0
        later: {in: exponential(res.service), call: leave, self: customer}
      - later: {in: exponential(res.arrival), call: arrive}
  - name: leave
    args: {}
    with: [arrived]
    let:
      next: entities(arrived).filter(o, o != self).first()
    do:
      - increase: {res.served: 1, res.stayed: due() - arrived}
      - despawn: self
      - if: has(next)
        later: {in: exponential(res.service), call: leave, self: next}
probes:
  customers: entities(arrived).size()
  meanStay: res.stayed / res.served
view:
  color: "self == entities(arrived).first() ? '#ffc857' : '#7cc4ff'"
  label: string(round(time - arrived)) + ' s'
