# A collector on its own domain, with Postgres, and Caddy for TLS. docs/deploy.md says what goes in .env.
name: ttft

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      DOMAIN: ${DOMAIN:?set it in .env to the name that points at this machine}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]

  ttft:
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    restart: unless-stopped
    # For any further TTFT_* or OTEL_* variable.
    env_file: .env
    environment:
      TTFT_DATABASE_URL: postgres://ttft@postgres/ttft
      # Apart from the URL, where it would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD}
      TTFT_ADMIN_TOKEN: ${TTFT_ADMIN_TOKEN:?set it in .env to a long random text}
      TTFT_PUBLIC_URL: https://${DOMAIN}
      # Docker picks the network's range. No port is published, so the only peer is Caddy.
      TTFT_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    depends_on:
      postgres: { condition: service_healthy }
    read_only: true
    tmpfs: ["/tmp:mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Running requests get 25 seconds, and a notice that is being sent 10.
    stop_grace_period: 40s
    networks: [front, database]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, jit=off, -c, max_locks_per_transaction=256, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_USER: ttft
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random text}
    healthcheck:
      # Over TCP, since the server that first sets up the database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ttft]
      interval: 5s
      start_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]

networks:
  front:
  database: { internal: true }

volumes:
  certificates:
  postgres:
