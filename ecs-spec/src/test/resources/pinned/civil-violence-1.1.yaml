name: civil-violence
description: Citizens rebel when grievance outweighs the risk of arrest, so calm is broken by sudden outbursts.
tickRate: 10
space: {size: [40, 40], grid: true, wrap: true, neighbours: 4}
components:
  position: vec2
  person: tag
  cop: tag
  citizen: {hardship: float, caution: float}
  rebel: tag
  freedAt: int
resources:
  citizens: {type: int, value: 1120}
  cops: {type: int, value: 64}
  vision: {type: int, value: 7}
  legitimacy: 0.82
  maxTerm: {type: int, value: 30}
entities:
  - {count: res.citizens, set: {person: true, citizen: {hardship: random(), caution: random()}}}
  - {count: res.cops, set: {person: true, cop: true}}
setup:
  - {name: place, mode: serial, with: [person], do: [{set: {position: emptyCell()}}]}
rules:
  - name: release
    mode: serial
    with: [freedAt]
    where: freedAt <= tick
    do:
      - set: {position: emptyCell()}
      - remove: [freedAt]
  - name: act
    mode: serial
    with: [position]
    do:
      - let: {free: "cells(position, res.vision).filter(c, near(c, 0).size() == 0).pick()"}
        if: has(free)
        set: {position: free}
      - if: cop
        do:
          - let: {caught: near(res.vision).with(rebel).pick()}
            if: has(caught)
            do:
              - set: {caught.freedAt: "tick + randomInt(1, res.maxTerm)"}
              - remove: [caught.rebel, caught.position]
        else:
          - let:
              cops: near(res.vision).with(cop).size()
              rebels: near(res.vision).with(rebel).size() + 1
              risk: 1 - exp(-2.3 * div(cops, rebels))
            set: {rebel: citizen.hardship * (1 - res.legitimacy) - citizen.caution * risk > 0.1}
probes:
  rebels: entities(rebel).size()
  jailed: entities(freedAt).size()
view:
  color: "cop ? '#4fc3f7' : rebel ? '#ff5d5d' : '#3f7d47'"
