#!/bin/sh
# Starts PostgreSQL from the settings that the official image documents. Like that image,
# it first runs a server with only a socket, which a health check must not take for the real one.
set -eu
if [ ! -e "$PGDATA/PG_VERSION" ]; then
  initdb -U "$POSTGRES_USER" --pwfile "$POSTGRES_PASSWORD_FILE" $POSTGRES_INITDB_ARGS
  pg_ctl start -o "-h ''"
  PGPASSWORD=$(cat "$POSTGRES_PASSWORD_FILE") createdb -U "$POSTGRES_USER" "$POSTGRES_USER"
  pg_ctl stop
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
fi
exec "$@" -h '*'
