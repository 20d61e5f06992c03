#!/usr/bin/env bash
# Makes sure that there is a llama-server: the one on PATH, else conda-forge's, else llama.cpp's own
# release. Querent looks for the last two in the folder below.
set -euo pipefail

folder=${XDG_DATA_HOME:-$HOME/.local/share}/querent/llama
release=b9601
releases=${LLAMA_RELEASES:-https://github.com/ggml-org/llama.cpp/releases/download}

from_conda() {
    local tool
    for tool in micromamba mamba conda; do
        command -v $tool >/dev/null || continue
        echo "Installing llama.cpp from conda-forge into $folder" >&2
        $tool create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
            llama.cpp >/dev/null && return
    done
    return 1
}

from_release() {
    local platform digest
    case $(uname -sm) in
    "Linux x86_64")
        platform=ubuntu-x64
        digest=16d7cd9e190c63d0355a2eb751333fb806f32b9a0ba30f8a52255f0a9de407fd ;;
    "Darwin arm64")
        platform=macos-arm64
        digest=8e26998a6a47f68142a42006247ecd0a4c6b9a72accc67d88834c851b4703e1f ;;
    *) return 1 ;;
    esac
    "$(dirname "$0")/setup.sh" download || return
    echo "Installing llama.cpp $release into $folder" >&2
    mkdir -p "$folder/bin"
    local archive=$folder/release.tar.gz
    curl --fail --location --progress-bar --output "$archive" \
        "$releases/$release/llama-$release-bin-$platform.tar.gz" || return
    echo "$digest  $archive" | "$(command -v sha256sum || echo shasum)" --check --quiet - || return
    tar -xzf "$archive" -C "$folder/bin" --strip-components=1 && rm "$archive"
}

if command -v llama-server >/dev/null || [ -x "$folder/bin/llama-server" ]; then
    exit 0
fi
if ! { from_conda || from_release; } || ! "$folder/bin/llama-server" --version >/dev/null 2>&1; then
    rm -rf "$folder"
    echo "error: could not install llama-server" >&2
    echo "  Install llama.cpp yourself and put llama-server on PATH, or use --model to name a" \
        "hosted model." >&2
    exit 1
fi
