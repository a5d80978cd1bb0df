# Triage on PostgreSQL and Redis. docs/running.md shows how to write the .env file that this needs.

x-triage: &triage
  build: .
  init: true
  restart: unless-stopped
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
      condition: service_started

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

  worker:
    <<: *triage
    # One process already uses every core, and each would load its own copy of the models.
    command: celery -A triage.celery worker --concurrency 1
    stop_grace_period: 30s

  beat:
    <<: *triage
    command: celery -A triage.celery beat

  postgres:
    image: postgres:17
    restart: unless-stopped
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
    image: redis:7
    restart: unless-stopped
    # Redis only carries wake-ups, so it has nothing to save.
    command: ["redis-server", "--save", ""]

volumes:
  database:
  models:
