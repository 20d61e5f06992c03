#!/usr/bin/env bash
# Makes sure that there is a libduckdb: the one that QUERENT_DUCKDB names, else the one in DuckDB's
# own npm package. Querent looks for that in the folder below. Needs npm or curl.
set -euo pipefail

folder=${XDG_DATA_HOME:-$HOME/.local/share}/querent/duckdb
release=1.5.6-r.1

fail() {
    echo "error: could not install DuckDB's library: $1" >&2
    echo "  Get libduckdb 1.5 from duckdb.org yourself, and set QUERENT_DUCKDB to its path." >&2
    exit 1
}

# As npm would choose it.
registry() {
    local chosen=${npm_config_registry:-${NPM_CONFIG_REGISTRY:-}} key
    local settings=${npm_config_userconfig:-${NPM_CONFIG_USERCONFIG:-$HOME/.npmrc}}
    for key in @duckdb:registry registry; do
        if [ -n "$chosen" ] || [ ! -r "$settings" ]; then break; fi
        chosen=$(sed -n "s/^ *$key *= *//p" "$settings" | tr -d "\"'\r " | tail -n 1)
    done
    echo "${chosen:-https://registry.npmjs.org}"
}

# npm comes first, since it also knows the user's proxy and credentials.
download() {
    if command -v npm >/dev/null &&
        npm pack --loglevel error --ignore-scripts "@duckdb/$package@$release" >/dev/null; then
        return
    fi
    command -v curl >/dev/null || "$scripts/setup.sh" download || return
    local base
    base=$(registry)
    curl --fail --location --progress-bar --output "$archive" \
        "${base%/}/@duckdb/$package/-/$package-$release.tgz"
}

[ -z "${QUERENT_DUCKDB:-}" ] || exit 0
case $(uname -sm) in
"Linux x86_64")
    platform=linux-x64 library=libduckdb.so
    digest=21772b64913a904a8cd19e30c1d5671811d7fdface4b7dd53cd0300d743f43e1
    digest+=6cf386f4e7c41ef78721ac208870d2651bc6375072145387817824315b998dd5 ;;
"Linux aarch64")
    platform=linux-arm64 library=libduckdb.so
    digest=de39d46838a5d41ac5ffabc067055a227275c6805a5861c1e0f0e2527cc958a0
    digest+=a8f1af132f1f63eff80fc8f97f5064417edad822e4e28516527c5e2658c82d58 ;;
"Darwin arm64")
    platform=darwin-arm64 library=libduckdb.dylib
    digest=2854ff27fa72a2eb800f58dfb4021f716551768ae0f9cff2551fc124bf0b24aa
    digest+=d24fe9980b877b412b90fa25d261b1691c435401e6546a05eb30fb594fc5f3b2 ;;
"Darwin x86_64")
    platform=darwin-x64 library=libduckdb.dylib
    digest=b55c1464dbdd42868f261ae1dead9eea3c66d4c85a84d1c940afe9bc2c9ca38e
    digest+=8d5f4984b86ce5c3d8b49f6300ae0b32cdc71d0b049c38af5cb5bcabfb7a0c6d ;;
*) fail "there is no package for $(uname -sm)" ;;
esac
if [ -f "$folder/$library" ] && [ "$(cat "$folder/release" 2>/dev/null)" = $release ]; then
    exit 0
fi

scripts=$(cd "$(dirname "$0")" && pwd)
package=node-bindings-$platform
archive=duckdb-$package-$release.tgz
echo "Installing DuckDB $release into $folder" >&2
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
work=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
download || fail "the download failed"
echo "$digest  $archive" | "$(command -v sha512sum || echo shasum)" --check --status - ||
    fail "the download does not have the expected digest"
tar -xzf "$archive" "package/$library" package/LICENSE
# Renamed into place, so that a running Querent keeps the library that it has loaded.
mv package/LICENSE "package/$library" "$folder"
echo $release >"$folder/release"
