groups:
  - name: orrery
    rules:
      # A node that has stopped also drops out of DNS, and is then no target at all.
      - alert: OrreryDown
        expr: up{job="orrery"} == 0 or (max_over_time(up{job="orrery"}[1h]) unless up{job="orrery"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: Check that it runs. A 401 means that Prometheus needs a token, and a 403 that its name is not in orrery.access.allowed-hosts.

      - alert: OrreryStoreAway
        expr: orrery_store_away > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its store"
          description: Writes get 503 until it is back. Check the database, or the free space of its folder.

      - alert: OrreryWorldFailed
        expr: orrery_worlds{status="failed"} > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A world has failed on {{ $labels.instance }}"
          description: /actuator/health names it, and its error says why. Mend the rule and resume it, or salvage it.

      - alert: OrreryWorldBehind
        expr: rate(orrery_ticks_dropped_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The world {{ $labels.world }} cannot keep its pace"
          description: It drops ticks. Lower its tickRate, or find its slow rule under /systems.

      - alert: OrreryServerErrors
        expr: |
          sum by (instance) (rate(http_server_requests_seconds_count{job="orrery", status=~"5.."}[5m]))
            / sum by (instance) (rate(http_server_requests_seconds_count{job="orrery"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails more than 1% of its requests"
          description: A 503 means that the store is away. For a 500, the log says why.

      - alert: OrreryBusy
        expr: sum by (instance) (rate(http_server_requests_seconds_count{job="orrery", status="429"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps turning requests away"
          description: A world's mailbox is full, requests hold all their memory, or orrery.limits.streams is reached.

      - alert: OrreryHeapNearlyFull
        expr: orrery_memory_worlds_bytes / orrery_memory_worlds_limit_bytes > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The worlds of {{ $labels.instance }} stay above 90% of their memory limit"
          description: At the limit, worlds are refused room to grow. Pause or delete some, or raise the heap.
