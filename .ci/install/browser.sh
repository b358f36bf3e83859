#!/usr/bin/env bash
# Installs the Chromium that Studio's tests drive. It needs root, for Debian's package.
set -euo pipefail

if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends chromium
fi
