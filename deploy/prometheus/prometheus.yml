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
    # The nodes of the cluster, whenever they are running.
    dns_sd_configs:
      - {names: [node1, node2, node3], type: A, port: 8080}
    # By name and not by address, which a node would refuse as an unknown host.
    relabel_configs:
      - {source_labels: [__meta_dns_name], regex: (.+), target_label: __address__, replacement: "$1:8080"}
