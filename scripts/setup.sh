#!/usr/bin/env bash
# Installs whatever is missing for each named purpose: build, test, clang, python, node.
# It knows Debian's and Homebrew's packages; elsewhere it goes on with what is there.
set -euo pipefail
cd "$(dirname "$0")/.."

debian_packages() {
    case $1 in
    build) echo build-essential cmake ninja-build pkg-config libglib2.0-dev libjansson-dev \
        libyaml-dev libsqlite3-dev libpq-dev libcurl4-openssl-dev ca-certificates sqlite3 \
        libcairo2-dev libpango1.0-dev zlib1g-dev fonts-open-sans fonts-dejavu-core \
        fonts-wqy-microhei fonts-lohit-deva fonts-tlwg-loma-otf libedit-dev libsodium-dev \
        libmicrohttpd-dev libmariadb-dev libssl-dev ;;
    download) echo curl ca-certificates libgomp1 ;;
    test) echo postgresql mariadb-server-core mariadb-server ;;
    clang) echo clang clang-format clang-tidy libclang-rt-dev shellcheck python3 ;;
    python) echo python3-venv ;;
    esac
}

homebrew_packages() {
    case $1 in
    build) echo cmake ninja pkgconf glib jansson libyaml sqlite libpq curl cairo pango libedit \
        libsodium libmicrohttpd mariadb-connector-c openssl@3 ;;
    test) echo postgresql@17 mariadb ;;
    clang) echo llvm clang-format shellcheck ;;
    python) echo python ;;
    node) echo node ;;
    esac
}

install_debian() {
    local missing=() as_root=()
    for package in $(debian_packages "$1"); do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_homebrew() {
    for package in $(homebrew_packages "$1"); do
        [ -e "$(brew --prefix)/opt/$package" ] || brew install "$package"
    done
}

install_python_tools() {
    cmp -s tests/requirements.txt build/venv/requirements.txt && return
    python3 -m venv build/venv
    build/venv/bin/pip install --quiet -r tests/requirements.txt
    cp tests/requirements.txt build/venv/
}

# The MCP conformance suite needs Node 22, and from 22.18 on it runs TypeScript as it stands.
has_node() {
    command -v npm >/dev/null && node -e 'process.exit(process.features.typescript ? 0 : 1)'
}

node_from_conda() {
    local tool
    tool=$(command -v micromamba || command -v mamba || command -v conda) || return
    echo "Installing Node from conda-forge into build/node" >&2
    "$tool" create --yes --quiet --prefix "$PWD/build/node" --override-channels \
        --channel conda-forge 'nodejs>=22.18' >/dev/null
}

node_from_release() {
    local release=v22.20.0 archive=build/node/release.tar.gz
    local digest=eeaccb0378b79406f2208e8b37a62479c70595e20be6b659125eb77dd1ab2a29
    [ "$(uname -sm)" = "Linux x86_64" ] && scripts/setup.sh download || return
    echo "Installing Node $release into build/node" >&2
    mkdir -p build/node
    curl --fail --location --progress-bar --output $archive \
        "https://nodejs.org/dist/$release/node-$release-linux-x64.tar.gz" || return
    echo "$digest  $archive" | sha256sum --check --quiet - || return
    tar -xzf $archive -C build/node --strip-components=1 && rm $archive
}

install_node_tools() {
    local PATH=$PWD/build/node/bin:$PATH
    if ! has_node && ! node_from_conda && ! node_from_release; then
        rm -rf build/node
        echo "error: could not install Node" >&2
        echo "  Install Node 22.18 or later yourself, and put node and npm on PATH." >&2
        exit 1
    fi
    cmp -s tests/clients/package-lock.json tests/clients/node_modules/.installed && return
    npm ci --prefix tests/clients --ignore-scripts --no-audit --no-fund --loglevel error >/dev/null
    cp tests/clients/package-lock.json tests/clients/node_modules/.installed
}

for purpose in "$@"; do
    if command -v apt-get >/dev/null; then
        install_debian "$purpose"
    elif command -v brew >/dev/null; then
        install_homebrew "$purpose"
    fi
    case $purpose in
    python) install_python_tools ;;
    node) install_node_tools ;;
    esac
done
