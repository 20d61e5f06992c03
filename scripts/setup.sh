#!/usr/bin/env bash
# Installs whatever is missing for each named purpose: build, test, clang, python.
# It knows Debian's and Homebrew's packages; elsewhere it goes on with what is there.
set -euo pipefail
cd "$(dirname "$0")/.."

debian_packages() {
    case $1 in
    build) echo build-essential cmake ninja-build pkg-config libglib2.0-dev libjansson-dev \
        libyaml-dev libsqlite3-dev libpq-dev libcurl4-openssl-dev ca-certificates sqlite3 \
        libcairo2-dev libpango1.0-dev zlib1g-dev fonts-open-sans fonts-dejavu-core \
        fonts-wqy-microhei fonts-lohit-deva fonts-tlwg-loma-otf libedit-dev libsodium-dev \
        libmicrohttpd-dev ;;
    download) echo curl ca-certificates libgomp1 ;;
    test) echo postgresql ;;
    clang) echo clang clang-format clang-tidy libclang-rt-dev shellcheck python3 ;;
    python) echo python3-venv ;;
    esac
}

homebrew_packages() {
    case $1 in
    build) echo cmake ninja pkgconf glib jansson libyaml sqlite libpq curl cairo pango libedit \
        libsodium libmicrohttpd ;;
    test) echo postgresql@17 ;;
    clang) echo llvm clang-format shellcheck ;;
    python) echo python ;;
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

for purpose in "$@"; do
    if command -v apt-get >/dev/null; then
        install_debian "$purpose"
    elif command -v brew >/dev/null; then
        install_homebrew "$purpose"
    fi
    if [ "$purpose" = python ]; then
        install_python_tools
    fi
done
