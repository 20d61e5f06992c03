#!/usr/bin/env bash
# Makes sure that there is a Trino server for `make test-trino`: conda-forge's, with its own Java.
# tests/trino_server.py looks for it in the folder below.
set -euo pipefail

folder=${QUERENT_TRINO_PREFIX:-${XDG_DATA_HOME:-$HOME/.local/share}/querent/trino}

is_installed() {
    [ -x "$folder/bin/java" ] && [ -d "$folder/opt/trino-server/lib" ]
}

is_installed && exit 0
for tool in micromamba mamba conda; do
    command -v $tool >/dev/null || continue
    echo "Installing Trino from conda-forge into $folder" >&2
    $tool create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
        trino-server=434 >/dev/null && is_installed && exit 0
done
echo "error: could not install Trino" >&2
echo "  Install micromamba, mamba or conda, and check that it can reach conda-forge." >&2
exit 1
