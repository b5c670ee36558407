name: goldread

x-goldread: &goldread
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://goldread@postgres/goldread
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a password of your choice}
    CELERY_BROKER_URL: redis://redis:6379/0
    GOLDREAD_ALLOWED_HOSTS: ${GOLDREAD_ALLOWED_HOSTS:-}
    GOLDREAD_TRUSTED_ORIGINS: ${GOLDREAD_TRUSTED_ORIGINS:-}
    # Behind a proxy, its address is Docker's to choose. Only this machine reaches the published port.
    GOLDREAD_PROXY_ADDRESS: "${GOLDREAD_TRUSTED_ORIGINS:+*}"
    GOLDREAD_TIME_ZONE: ${GOLDREAD_TIME_ZONE:-}
    GOLDREAD_OIDC_ISSUER: ${GOLDREAD_OIDC_ISSUER:-}
    GOLDREAD_OIDC_CLIENT_ID: ${GOLDREAD_OIDC_CLIENT_ID:-}
    GOLDREAD_OIDC_CLIENT_SECRET: ${GOLDREAD_OIDC_CLIENT_SECRET:-}
    GOLDREAD_NAME_MODEL: ${GOLDREAD_NAME_MODEL:-}
    GOLDREAD_LLM_URL: ${GOLDREAD_LLM_URL:-}
    GOLDREAD_LLM_MODEL: ${GOLDREAD_LLM_MODEL:-}
    GOLDREAD_LLM_KEY: ${GOLDREAD_LLM_KEY:-}
    GOLDREAD_LLM_TIMEOUT_SECONDS: ${GOLDREAD_LLM_TIMEOUT_SECONDS:-}
    GOLDREAD_LLM_PARALLEL: ${GOLDREAD_LLM_PARALLEL:-}
    GOLDREAD_IDLE_MINUTES: ${GOLDREAD_IDLE_MINUTES:-}
    GOLDREAD_HOLD_MINUTES: ${GOLDREAD_HOLD_MINUTES:-}
    GOLDREAD_CORES: ${GOLDREAD_CORES:-}
    GOLDREAD_WORKER_SILENCE_SECONDS: ${GOLDREAD_WORKER_SILENCE_SECONDS:-}
    # For the sign-in provider, and for an encoder's download: the image's authorities, or your own.
    REQUESTS_CA_BUNDLE: &bundle /etc/ssl/certs/ca-certificates.crt${GOLDREAD_CA_BUNDLE:+.own}
    SSL_CERT_FILE: *bundle
  # Web and worker share uploads, models and exports.
  volumes:
    - home:/data
    - ${GOLDREAD_CA_BUNDLE:-/dev/null}:/etc/ssl/certs/ca-certificates.crt.own:ro
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *goldread
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 60s

  worker:
    <<: *goldread
    command: [worker]
    # compose.gpu.yaml reserves a GPU. Here, it would keep a machine without one from starting.

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: goldread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, goldread]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

volumes:
  home:
  database:
