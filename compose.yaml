# Put POSTGRES_PASSWORD=<letters and digits> in a file called .env. docs/server.md has the rest.
name: natuke

x-natuke: &natuke
  build: .
  image: natuke
  pull_policy: build
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://natuke:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/natuke
    REDIS_URL: redis://redis
    NATUKE_URL: ${NATUKE_URL:-}
  volumes:
    - home:/data
    - cache:/cache
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker-check: &worker-check
  test: [CMD, natuke, worker, --check]
  interval: 60s
  timeout: 30s
  start_period: 10m

services:
  web:
    <<: *natuke
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 10m

  papers:
    <<: *natuke
    command: [worker, --queue, papers]
    healthcheck: *worker-check

  training:
    <<: *natuke
    command: [worker, --queue, training]
    healthcheck: *worker-check

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: natuke
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, natuke]
      interval: 5s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  home:
  cache:
  postgres:
