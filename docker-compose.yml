# Needs two secrets, from the environment or from a .env file beside this one: see docs/deployment.md.
name: leasehold

services:
  postgres:
    image: postgres:18-alpine
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: leasehold
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a secret, such as the output of openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the image's temporary server for first-time setup does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=leasehold]
      interval: 2s
      retries: 30

  leasehold:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://leasehold@postgres/leasehold
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
      LEASEHOLD_ADMIN_KEY: ${LEASEHOLD_ADMIN_KEY:?set it to a secret, such as the output of openssl rand -hex 32}
      # For watch tokens, push and SQS: see docs/configuration.md.
      LEASEHOLD_SECRET: ${LEASEHOLD_SECRET:-}
      LEASEHOLD_PUBLIC_URL: ${LEASEHOLD_PUBLIC_URL:-}
      LEASEHOLD_CORS_ORIGINS: ${LEASEHOLD_CORS_ORIGINS:-}
      LEASEHOLD_PUSH_ALLOW: ${LEASEHOLD_PUSH_ALLOW:-}
    ports:
      - 127.0.0.1:${PORT:-8080}:8080
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    # The image's own check, but more often.
    healthcheck:
      interval: 5s
      timeout: 5s
      start_period: 30s

volumes:
  postgres:
