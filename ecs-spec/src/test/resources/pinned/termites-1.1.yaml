name: termites
description: Termites pick up wood chips and drop them beside others, and a few large heaps form without a plan.
tickRate: 20
space: {size: [101, 101], wrap: true}
components: {position: vec2, heading: vec2, laden: tag, atHeap: tag}
resources:
  density: 0.2
  termites: {type: int, value: 100}
  chips: {type: int, value: 0}
layers:
  chip: {type: bool, set: chance(res.density)}
functions:
  anyWay: {value: "rotate(vec2(1, 0), random(0, 2 * pi))"}
  wiggled: {value: "rotate(heading, radians(random(0, 50) - random(0, 50)))"}
  ahead: {args: {steps: float}, value: confine(position + heading * steps)}
  lying: {value: "cells().filter(c, chip[c]).size()"}
entities:
  - count: res.termites
    set: {position: cells().pick(), heading: anyWay()}
setup:
  - do: [{set: {res.chips: lying()}}]
# Each rule repeats a termite's turn until the termite no longer matches it.
rules:
  - name: find-chip
    mode: serial
    with: [heading]
    without: [laden]
    repeat: {max: 200}
    do:
      - if: chip[position]
        set: {"chip[position]": false, laden: true, position: ahead(20)}
        else: {set: {position: ahead(1), heading: wiggled()}}
  - name: find-heap
    mode: serial
    with: [laden]
    without: [atHeap]
    repeat: {max: 200}
    do:
      - if: chip[position]
        set: {atHeap: true}
        else: {set: {position: ahead(1), heading: wiggled()}}
  - name: put-down
    mode: serial
    with: [atHeap]
    repeat: {max: 200}
    do:
      - if: chip[position]
        set: {position: ahead(1), heading: anyWay()}
        else: {set: {"chip[position]": true, laden: false, atHeap: false, position: ahead(20)}}
invariants:
  noChipIsLost: lying() + entities(laden).size() == res.chips
probes:
  touching: cells().filter(c, chip[c]).avg(c, cells(c, 1.5).filter(n, chip[n]).size())
sampleEvery: 10
view:
  ground: "chip[here] ? '#d9a441' : '#14110d'"
  color: "'white'"
  size: 0.6
