#!/usr/bin/env bash
# Installs Flink's distribution and its Kafka connector, and lints the operator. It needs a JDK, pip and Maven.
set -euo pipefail
cd "$(dirname "$0")/../.."

version=2.2.1
connector=5.0.0-2.2
tools=$PWD/.ci/tools/flink
home=$tools/pyflink

if [[ ! -f $home/lib/flink-dist-$version.jar ]]; then
  python3 -m pip install --quiet --no-deps --no-compile --upgrade --target "$tools" "apache-flink-libraries==$version"
fi
if [[ ! -f $home/opt/flink-sql-connector-kafka-$connector.jar ]]; then
  mvn --batch-mode --quiet dependency:copy \
    -Dartifact="org.apache.flink:flink-sql-connector-kafka:$connector" -DoutputDirectory="$home/opt"
fi

# Flink's jars name others that are not there, and use annotations that they do not hold.
javac -Xlint:all,-path,-classfile -Werror --release 11 -proc:none -d "$tools/classes" \
  -cp "$home/lib/*:$home/opt/flink-sql-connector-kafka-$connector.jar" flink/millrace/*.java
