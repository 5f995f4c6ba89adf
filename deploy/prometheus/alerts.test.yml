# promtool test rules deploy/prometheus/alerts.test.yml
# The instance `bad` must raise every alert, and `good` none.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="orrery", instance="bad"}', values: 0x20}
      - {series: 'up{job="orrery", instance="good"}', values: 1x20}
      - {series: 'up{job="orrery", instance="vanished"}', values: 1x5}
      - {series: 'orrery_store_away{instance="bad"}', values: 1x20}
      - {series: 'orrery_store_away{instance="good"}', values: 0x20}
      - {series: 'orrery_worlds{instance="bad", status="failed"}', values: 1x20}
      - {series: 'orrery_worlds{instance="good", status="failed"}', values: 0x20}
      - {series: 'orrery_worlds{instance="good", status="running"}', values: 3x20}
      - {series: 'orrery_ticks_dropped_total{instance="bad", world="w"}', values: 0+60x20}
      - {series: 'orrery_ticks_dropped_total{instance="good", world="w"}', values: 600x20}
      - {series: 'http_server_requests_seconds_count{job="orrery", instance="bad", status="200"}', values: 0+100x20}
      - {series: 'http_server_requests_seconds_count{job="orrery", instance="bad", status="503"}', values: 0+2x20}
      - {series: 'http_server_requests_seconds_count{job="orrery", instance="bad", status="429"}', values: 0+1x20}
      - {series: 'http_server_requests_seconds_count{job="orrery", instance="good", status="422"}', values: 0+1000x20}
      - {series: 'http_server_requests_seconds_count{job="orrery", instance="good", status="500"}', values: 0+1x20}
      - {series: 'orrery_memory_worlds_bytes{job="orrery", instance="bad"}', values: 95x20}
      - {series: 'orrery_memory_worlds_limit_bytes{job="orrery", instance="bad"}', values: 100x20}
      - {series: 'orrery_memory_worlds_bytes{job="orrery", instance="good"}', values: 85x20}
      - {series: 'orrery_memory_worlds_limit_bytes{job="orrery", instance="good"}', values: 100x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OrreryDown", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryDown", instance="vanished"}', value: 1}
          - {labels: '{alertname="OrreryStoreAway", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryWorldFailed", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryWorldBehind", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryServerErrors", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryBusy", instance="bad"}', value: 1}
          - {labels: '{alertname="OrreryHeapNearlyFull", instance="bad"}', value: 1}
