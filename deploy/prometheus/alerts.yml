groups:
  - name: orrery
    rules:
      - alert: OrreryDown
        expr: up{job="orrery"} == 0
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
          description: /actuator/health names it, and its error says why. Mend the rule and resume it.

      # A paused world keeps no pace, whatever its last lag was.
      - alert: OrreryWorldBehind
        expr: avg_over_time(orrery_tick_lag_seconds[2m]) > 0.2 and rate(orrery_tick_duration_seconds_count[2m]) > 0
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
          description: A world's mailbox is full, or orrery.limits.streams is reached.

      - alert: OrreryHeapNearlyFull
        expr: jvm_gc_live_data_size_bytes{job="orrery"} / (jvm_gc_max_data_size_bytes{job="orrery"} > 0) > 0.65
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The heap of {{ $labels.instance }} stays more than 65% full"
          description: At 70%, worlds are refused room to grow. Delete some, or raise the heap.
