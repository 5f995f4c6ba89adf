apiVersion: 1
providers:
  - name: Orrery
    type: file
    options: {path: /etc/grafana/dashboards}
