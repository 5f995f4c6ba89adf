# docker compose up                         the service on 127.0.0.1:8080, with PostgreSQL
# docker compose --profile monitoring up    and Prometheus on 9090, Grafana on 3000
# docker compose up nginx                   three nodes behind nginx on 8081, with a PostgreSQL of their own
# Every port is published on loopback only, which is why the service asks for no token. That protects it only from
# Docker 28 on: before, machines on the same network could reach such a port. With an older Docker, set tokens.
name: orrery

x-postgres: &postgres
  image: postgres:17
  restart: unless-stopped
  environment:
    POSTGRES_USER: orrery
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-orrery}
  healthcheck:
    test: [CMD, pg_isready, -h, 127.0.0.1, -U, orrery]
    interval: 2s
    retries: 30

x-settings: &settings
  SPRING_DATASOURCE_USERNAME: orrery
  SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:-orrery}
  ORRERY_ACCESS_OPEN: "true"
  ORRERY_ACCESS_ALLOWEDHOSTS: orrery,node1,node2,node3

x-node-settings: &node-settings
  <<: *settings
  SPRING_DATASOURCE_URL: jdbc:postgresql://cluster-postgres/orrery
  ORRERY_CLUSTER_SEEDS: node1:17355,node2:17355,node3:17355

x-node: &node
  profiles: [cluster]
  build:
    context: .
    args: {MODULE: sim-cluster}
  restart: unless-stopped
  stop_grace_period: 60s
  mem_limit: 2g
  # This network has no way out, and the nodes' own port is published nowhere.
  networks: [nodes]
  depends_on:
    cluster-postgres: {condition: service_healthy}

services:
  orrery:
    build: .
    restart: unless-stopped
    stop_grace_period: 40s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/orrery
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    <<: *postgres
    volumes: ["postgres:/var/lib/postgresql/data"]

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    networks: [default, nodes]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro"]

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro

  node1:
    <<: *node
    environment: {<<: *node-settings, ORRERY_CLUSTER_HOST: node1}
  node2:
    <<: *node
    environment: {<<: *node-settings, ORRERY_CLUSTER_HOST: node2}
  node3:
    <<: *node
    environment: {<<: *node-settings, ORRERY_CLUSTER_HOST: node3}

  cluster-postgres:
    <<: *postgres
    profiles: [cluster]
    networks: [nodes]
    volumes: ["cluster-postgres:/var/lib/postgresql/data"]

  nginx:
    profiles: [cluster]
    image: nginx:1.28
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8080"]
    networks: [default, nodes]
    ulimits: {nofile: 40000}
    volumes:
      - ./deploy/nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/nginx/cluster.conf:/etc/nginx/cluster.conf:ro
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}
      node3: {condition: service_healthy}

networks:
  nodes: {internal: true}

volumes:
  postgres:
  cluster-postgres:
