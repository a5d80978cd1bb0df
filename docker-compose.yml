# Triage on PostgreSQL and Redis. docs/running.md shows how to write the .env file that this needs.

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Which rotates its files. The default would fill the disk.

x-timing: &timing
  interval: 10s
  timeout: 5s
  start_period: 60s

x-triage: &triage
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: postgres://triage:${POSTGRES_PASSWORD:?set it in .env}@postgres/triage
    REDIS_URL: redis://redis:6379/0
    TRIAGE_SECRET_KEY: ${TRIAGE_SECRET_KEY:?set it in .env}
  volumes:
    - models:/cache
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  migrate:
    <<: *triage
    command: sh -c "triage migrate --verbosity 0 && triage setup_link"
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *triage
    command: gunicorn -c python:triage.gunicorn --bind 0.0.0.0:8000
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *timing
      # The image has no curl.
      test: >-
        python -c "import http.client; web = http.client.HTTPConnection('127.0.0.1:8000');
        web.request('GET', '/healthz'); exit(web.getresponse().status != 200)"

  worker:
    <<: *triage
    # One process already uses every core, and each would load its own copy of the models.
    command: celery -A triage.celery --quiet worker --concurrency 1
    stop_grace_period: 30s
    healthcheck:
      <<: *timing
      # Touched with each heartbeat that it sends through Redis.
      test: find "$$TRIAGE_DATA_DIR/worker.alive" -mmin -1 | grep -q .

  beat:
    <<: *triage
    command: celery -A triage.celery --quiet beat
    healthcheck:
      <<: *timing
      # Touched with each chore that it sends.
      test: find "$$TRIAGE_DATA_DIR/beat.alive" -mmin -1 | grep -q .

  postgres:
    <<: *service
    image: postgres:17
    shm_size: 256mb # Parallel queries outgrow Docker's 64 MB.
    environment:
      POSTGRES_USER: triage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database answers on the socket.
      test: pg_isready --host 127.0.0.1 --username triage
      interval: 2s
      retries: 30

  redis:
    <<: *service
    image: redis:7
    # Redis only carries wake-ups, so it has nothing to save. With no worker, they would pile up.
    command: redis-server --save "" --maxmemory 64mb --maxmemory-policy allkeys-lru
    healthcheck:
      test: redis-cli -p 6379 ping | grep -q PONG
      interval: 2s
      retries: 30

volumes:
  database:
  models:
