#!/usr/bin/env bash
# Runs google-java-format on the drivers, with the given flags.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.28.0
folder=$PWD/node_modules/.cache/google-java-format
jar=$folder/google-java-format-$version-all-deps.jar

if [ ! -f "$jar" ]; then
  mvn -q -B dependency:copy -DoutputDirectory="$folder" \
    -Dartifact="com.google.googlejavaformat:google-java-format:$version:jar:all-deps"
fi
find kafka/java -name '*.java' -exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -jar "$jar" "$@" {} +
