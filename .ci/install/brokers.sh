#!/usr/bin/env bash
# Installs the servers that the Kafka, MQTT and PostgreSQL tests start. It needs Java 17, Maven, and root for Debian's packages.
set -euo pipefail
cd "$(dirname "$0")"

kafka=$(dirname "$PWD")/tools/kafka
if ! cmp --silent kafka.pom.xml "$kafka/pom.xml"; then
  rm -rf "$kafka"
  mvn --batch-mode --quiet --file kafka.pom.xml dependency:copy-dependencies -DoutputDirectory="$kafka"
  cp kafka.pom.xml "$kafka/pom.xml"
fi

missing=()
[[ -x /usr/sbin/mosquitto ]] || missing+=(mosquitto)
compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || missing+=(postgresql)
command -v openssl >/dev/null || missing+=(openssl)
if ((${#missing[@]})); then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
fi
