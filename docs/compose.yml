# The webhook service with PostgreSQL. Put the variables in a .env file beside this one.
# For a single instance, delete the database and VETDIFF_DATABASE: the service then uses SQLite in /data.
services:
  vetdiff:
    build: ..
    command: [serve, --listen, ":8080", --data, /data]
    environment:
      VETDIFF_FORGE: ${VETDIFF_FORGE:?}
      VETDIFF_FORGE_URL: ${VETDIFF_FORGE_URL:-}
      VETDIFF_TOKEN: ${VETDIFF_TOKEN:?}
      VETDIFF_WEBHOOK_SECRET: ${VETDIFF_WEBHOOK_SECRET:?}
      VETDIFF_ADMIN_TOKEN: ${VETDIFF_ADMIN_TOKEN:-}
      VETDIFF_DATABASE: postgres://vetdiff@database/vetdiff
      PGPASSWORD: ${POSTGRES_PASSWORD:?}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["clones:/data"]
    depends_on:
      database: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 40s

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: vetdiff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vetdiff]
      interval: 5s
    restart: unless-stopped

volumes:
  clones:
  database:
