global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: orrery
    metrics_path: /actuator/prometheus
    # A service without tokens needs this name in orrery.access.allowed-hosts. For one with tokens, add:
    # authorization: {credentials_file: /etc/prometheus/read-token}
    static_configs:
      - targets: ["orrery:8080"]
