# docker compose up -d --wait          start; `docker compose logs queue` has the owner's link
# docker compose run --rm pendra ...   an admin command, such as `key create --name laptop`
# docker compose run --rm -T maintenance ...   backup, restore, resume or rotate-keys; see docs/backups.md
# docker compose --profile tls up -d   also serve PENDRA_PANEL_URL and PENDRA_MCP_URL over HTTPS
# docker compose up -d metrics         also serve Prometheus's metrics on 127.0.0.1:7414
#
# Settings come from the environment or from .env; an empty one means the default. Prefer .env:
# without --no-deps, `run` recreates the gateway if it sees other settings than `up` did.
# tests/compose holds the networks and volumes below to the table in internal/reach.
name: pendra

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-pendra: &pendra
  <<: *confined
  image: pendra:local
  pull_policy: never
  user: "65532:65532"

x-settings: &settings
  PENDRA_MCP: 0.0.0.0:7410
  PENDRA_PANEL: 0.0.0.0:7411
  PENDRA_NATS_URL: nats://nats:4222
  PENDRA_GATEWAY_URL: http://gateway:7410
  PENDRA_MCP_URL: ${PENDRA_MCP_URL:-}
  PENDRA_PANEL_URL: ${PENDRA_PANEL_URL:-}
  PENDRA_MEDIA_URL: ${PENDRA_MEDIA_URL:-}
  PENDRA_LINKEDIN_VERSION: ${PENDRA_LINKEDIN_VERSION:-}
  PENDRA_PLATFORM_RELAY: ${PENDRA_PLATFORM_RELAY:-}
  PENDRA_DKIM_RESOLVER: ${PENDRA_DKIM_RESOLVER:-}
  PENDRA_ALLOW_HOSTS: ${PENDRA_ALLOW_HOSTS:-}
  PENDRA_RATE_LIMIT: ${PENDRA_RATE_LIMIT:-}
  PENDRA_MAX_PENDING: ${PENDRA_MAX_PENDING:-}
  PENDRA_LOG_LEVEL: ${PENDRA_LOG_LEVEL:-}
  PENDRA_LOG_FORMAT: ${PENDRA_LOG_FORMAT:-}

x-service: &service
  <<: *pendra
  restart: unless-stopped
  environment: *settings
  # A call or a post that is on its way gets time to finish. An idle service stops at once.
  stop_grace_period: 150s
  depends_on: &servers
    init: {condition: service_completed_successfully}
    nats: {condition: service_healthy}

# Compose stops a container before those that it depends on, which its last calls still need.
x-outlasts: &outlasts {condition: service_started}

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 2m

# Docker's resolver may pass a lookup on from the host, which would be a way out.
# This sends it to the container's own loopback, where nothing answers.
x-no-lookups: &no-lookups [127.0.0.1]

# Two containers and nobody else: without an address on the bridge, not even the host.
x-pair: &pair
  internal: true
  driver_opts: {com.docker.network.bridge.inhibit_ipv4: "true"}

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    healthcheck: {<<: *health, test: [CMD, pendra, health, gateway]}
    depends_on: {<<: *servers, queue: *outlasts, studio: *outlasts}
    ports: ["127.0.0.1:7410:7410"]
    networks: [gateway-postgres, studio-gateway, gateway-caddy, gateway-in]
    dns: *no-lookups
    volumes:
      - secrets-gateway:/data/secrets/gateway:ro
      - run-gateway:/data/run/gateway
      - run-scout:/data/run/scout:ro
      - run-curator:/data/run/curator:ro
      - run-writer:/data/run/writer:ro
      - run-responder:/data/run/responder:ro
      - run-analyst:/data/run/analyst:ro
      - run-studio:/data/run/studio:ro

  scout:
    <<: *service
    command: [serve, scout]
    healthcheck: {<<: *health, test: [CMD, pendra, health, scout]}
    networks: [scout-nats, scout-out]
    volumes:
      - secrets-scout:/data/secrets/scout:ro
      - run-scout:/data/run/scout

  inbox:
    <<: *service
    command: [serve, inbox]
    healthcheck: {<<: *health, test: [CMD, pendra, health, inbox]}
    networks: [inbox-nats, inbox-out]
    volumes:
      - secrets-inbox:/data/secrets/inbox:ro
      - run-inbox:/data/run/inbox

  curator:
    <<: *service
    command: [serve, curator]
    healthcheck: {<<: *health, test: [CMD, pendra, health, curator]}
    networks: [curator-postgres, curator-nats]
    dns: *no-lookups
    volumes:
      - secrets-curator:/data/secrets/curator:ro
      - run-curator:/data/run/curator

  writer:
    <<: *service
    command: [serve, writer]
    healthcheck: {<<: *health, test: [CMD, pendra, health, writer]}
    networks: [writer-postgres, writer-nats]
    dns: *no-lookups
    volumes:
      - secrets-writer:/data/secrets/writer:ro
      - run-writer:/data/run/writer

  responder:
    <<: *service
    command: [serve, responder]
    healthcheck: {<<: *health, test: [CMD, pendra, health, responder]}
    networks: [responder-postgres, responder-nats]
    dns: *no-lookups
    volumes:
      - secrets-responder:/data/secrets/responder:ro
      - run-responder:/data/run/responder

  analyst:
    <<: *service
    command: [serve, analyst]
    healthcheck: {<<: *health, test: [CMD, pendra, health, analyst]}
    networks: [analyst-postgres, analyst-nats]
    dns: *no-lookups
    volumes:
      - secrets-analyst:/data/secrets/analyst:ro
      - run-analyst:/data/run/analyst

  studio:
    <<: *service
    command: [serve, studio]
    healthcheck: {<<: *health, test: [CMD, pendra, health, studio]}
    depends_on: {<<: *servers, queue: *outlasts}
    networks: [studio-postgres, studio-nats, studio-gateway, studio-out]
    volumes:
      - secrets-studio:/data/secrets/studio:ro
      - run-studio:/data/run/studio

  queue:
    <<: *service
    command: [serve, queue]
    healthcheck: {<<: *health, test: [CMD, pendra, health, queue]}
    depends_on: {<<: *servers, scout: *outlasts, inbox: *outlasts, curator: *outlasts, writer: *outlasts, responder: *outlasts, analyst: *outlasts}
    ports: ["127.0.0.1:7411:7411"]
    networks: [queue-postgres, queue-nats, queue-caddy, queue-out]
    volumes:
      - secrets-queue:/data/secrets/queue:ro
      - run-queue:/data/run/queue

  # Runs first, and makes whichever secrets do not exist yet.
  secrets:
    <<: *pendra
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        GO_IMAGE: ${PENDRA_GO_IMAGE:-golang:1.27}
    command: [init, --secrets-only]
    network_mode: none
    volumes:
      - secrets-init:/data/secrets/init
      - secrets-postgres:/data/secrets/postgres
      - secrets-nats:/data/secrets/nats

  # Migrates the database, makes its roles, and hands each service its secrets.
  init:
    <<: *pendra
    command: [init, --database-url, &owner "postgres://pendra@postgres/pendra?sslmode=disable"]
    depends_on:
      postgres: {condition: service_healthy}
    networks: [init-postgres]
    dns: *no-lookups
    volumes:
      - secrets-init:/data/secrets/init:ro
      - secrets-admin:/data/secrets/admin
      - secrets-gateway:/data/secrets/gateway
      - secrets-scout:/data/secrets/scout
      - secrets-inbox:/data/secrets/inbox
      - secrets-curator:/data/secrets/curator
      - secrets-writer:/data/secrets/writer
      - secrets-responder:/data/secrets/responder
      - secrets-analyst:/data/secrets/analyst
      - secrets-studio:/data/secrets/studio
      - secrets-queue:/data/secrets/queue

  # The other commands that need the database's owner. It has init's rights, and can also tell whether queue is running.
  maintenance:
    <<: *pendra
    profiles: [tools]
    # A backup passes through standard output, of which Docker would keep a copy.
    logging: {driver: none}
    environment:
      PENDRA_DATABASE_URL: *owner
      PENDRA_BACKUP_PASSPHRASE: ${PENDRA_BACKUP_PASSPHRASE:-}
    depends_on:
      postgres: {condition: service_healthy}
    networks: [init-postgres]
    dns: *no-lookups
    volumes:
      - secrets-init:/data/secrets/init
      - secrets-admin:/data/secrets/admin
      - secrets-gateway:/data/secrets/gateway
      - secrets-scout:/data/secrets/scout
      - secrets-inbox:/data/secrets/inbox
      - secrets-curator:/data/secrets/curator
      - secrets-writer:/data/secrets/writer
      - secrets-responder:/data/secrets/responder
      - secrets-analyst:/data/secrets/analyst
      - secrets-studio:/data/secrets/studio
      - secrets-queue:/data/secrets/queue
      - run-queue:/data/run/queue:ro

  # The command line. It shares the gateway's network because the demo is an MCP client.
  pendra:
    <<: *pendra
    profiles: [tools]
    network_mode: service:gateway
    environment:
      <<: *settings
      PENDRA_TEAM: ${PENDRA_TEAM:-}
    volumes:
      - secrets-admin:/data/secrets/admin:ro
      - run-gateway:/data/run/gateway:ro
      - run-scout:/data/run/scout:ro
      - run-inbox:/data/run/inbox:ro
      - run-curator:/data/run/curator:ro
      - run-writer:/data/run/writer:ro
      - run-responder:/data/run/responder:ro
      - run-analyst:/data/run/analyst:ro
      - run-studio:/data/run/studio:ro
      - run-queue:/data/run/queue:ro

  # Reads each service's metrics over its socket, so none needs a port or a route for them. It holds no secret.
  metrics:
    <<: *pendra
    profiles: [metrics]
    restart: unless-stopped
    command: [metrics, --listen, "0.0.0.0:7414"]
    environment: *settings
    ports: ["127.0.0.1:7414:7414"]
    networks: [metrics-in]
    dns: *no-lookups
    volumes:
      - run-gateway:/data/run/gateway:ro
      - run-scout:/data/run/scout:ro
      - run-inbox:/data/run/inbox:ro
      - run-curator:/data/run/curator:ro
      - run-writer:/data/run/writer:ro
      - run-responder:/data/run/responder:ro
      - run-analyst:/data/run/analyst:ro
      - run-studio:/data/run/studio:ro
      - run-queue:/data/run/queue:ro

  postgres:
    <<: *confined
    image: ${PENDRA_POSTGRES_IMAGE:-postgres:18-trixie}
    user: postgres
    # By default, PostgreSQL logs the row and the statement of each error, and either may hold a draft.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic, -c, log_min_messages=log]
    restart: unless-stopped
    depends_on:
      secrets: {condition: service_completed_successfully}
    environment:
      POSTGRES_USER: pendra
      POSTGRES_PASSWORD_FILE: /secrets/password
      POSTGRES_INITDB_ARGS: --auth=scram-sha-256 --encoding=UTF8 --locale=C --data-checksums
      # One path for every major version, so that a newer one refuses the data rather than starting empty.
      PGDATA: /var/lib/postgresql/pendra
    # Over TCP, because the image first runs a temporary server that has only a socket.
    healthcheck: {<<: *health, test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=pendra]}
    stop_signal: SIGINT
    stop_grace_period: 1m
    networks: [init-postgres, gateway-postgres, curator-postgres, writer-postgres, responder-postgres, analyst-postgres, studio-postgres, queue-postgres]
    dns: *no-lookups
    tmpfs: [/tmp, "/var/run/postgresql:uid=999,gid=999,mode=1777"]
    volumes:
      - secrets-postgres:/secrets:ro
      - database:/var/lib/postgresql

  nats:
    <<: *confined
    # The Alpine variant has wget, for the health check.
    image: ${PENDRA_NATS_IMAGE:-nats:2-alpine}
    user: "65534:65534"
    restart: unless-stopped
    command: [nats-server, --config, /secrets/nats.conf]
    depends_on:
      # A new version of Pendra may write new permissions.
      secrets: {condition: service_completed_successfully, restart: true}
    healthcheck: {<<: *health, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]}
    networks: [scout-nats, inbox-nats, curator-nats, writer-nats, responder-nats, analyst-nats, studio-nats, queue-nats]
    dns: *no-lookups
    volumes:
      - secrets-nats:/secrets:ro

  caddy:
    <<: *confined
    profiles: [tls]
    build:
      context: deploy
      dockerfile: Dockerfile.caddy
      args:
        CADDY_IMAGE: ${PENDRA_CADDY_IMAGE:-caddy:2}
    user: "65533:65533"
    restart: unless-stopped
    sysctls: {net.ipv4.ip_unprivileged_port_start: 0}
    environment:
      PENDRA_MCP_URL: ${PENDRA_MCP_URL:-}
      PENDRA_PANEL_URL: ${PENDRA_PANEL_URL:-}
    healthcheck: {<<: *health, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020"]}
    ports: ["80:80", "443:443"]
    networks:
      gateway-caddy:
      queue-caddy:
      caddy-out: {aliases: [caddy-public]}
    volumes:
      - certificates:/data

networks:
  init-postgres: *pair
  gateway-postgres: *pair
  curator-postgres: *pair
  writer-postgres: *pair
  responder-postgres: *pair
  analyst-postgres: *pair
  studio-postgres: *pair
  queue-postgres: *pair
  scout-nats: *pair
  inbox-nats: *pair
  curator-nats: *pair
  writer-nats: *pair
  responder-nats: *pair
  analyst-nats: *pair
  studio-nats: *pair
  queue-nats: *pair
  studio-gateway: *pair
  gateway-caddy: *pair
  queue-caddy: *pair
  scout-out:
  inbox-out:
  studio-out:
  queue-out:
  caddy-out:
  # Docker publishes no port from an internal network. Without masquerading, nothing beyond the
  # host can answer the gateway, so it can open no connection there. Its packets do still leave.
  gateway-in: &inward
    driver_opts: {com.docker.network.bridge.enable_ip_masquerade: "false"}
  metrics-in: *inward

volumes:
  database:
  certificates:
  secrets-init:
  secrets-admin:
  secrets-postgres:
  secrets-nats:
  secrets-gateway:
  secrets-scout:
  secrets-inbox:
  secrets-curator:
  secrets-writer:
  secrets-responder:
  secrets-analyst:
  secrets-studio:
  secrets-queue:
  run-gateway:
  run-scout:
  run-inbox:
  run-curator:
  run-writer:
  run-responder:
  run-analyst:
  run-studio:
  run-queue:
