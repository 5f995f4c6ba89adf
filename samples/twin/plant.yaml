name: plant
description: Sensors in a tree of sites, with alarms for heat and for silence.
tickRate: 1
strict: true
clock: now
components:
  sensor: { limit: float }
  reading: { celsius: float?, at: timestamp }
  hot: tag
  silent: tag
resources:
  patience: { type: float, value: 300 } # seconds without a reading
rules:
  # These two see each reading, so a spike that passes within one batch still raises its alarm.
  - name: overheat
    observe: [add, change]
    with: [sensor, reading]
    do:
      - if: reading.celsius > sensor.limit && !hot
        do:
          - set: { hot: true }
          - emit: { event: alarm, data: { cause: "'heat'", celsius: reading.celsius } }
      - if: reading.celsius <= sensor.limit
        set: { hot: false }
  - name: heard
    observe: [add, change]
    with: [reading]
    do:
      - set: { silent: false }
      - emit: { event: reading, data: { celsius: reading.celsius, at: reading.at } }
  - name: silence
    with: [reading]
    without: [silent]
    where: res.now - reading.at > res.patience
    do:
      - set: { silent: true }
      - emit: { event: alarm, data: { cause: "'silence'" } }
tables:
  alarms: { event: alarm }
  readings: { event: reading }
probes:
  silent: entities(silent).size()
  hot: entities(hot).size()
