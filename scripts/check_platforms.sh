#!/usr/bin/env bash
# Checks that what uv has locked can be installed on each platform and Python that the manual names.
# It installs and compiles nothing.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
uv=$(command -v uv || echo "$root/.tools/bin/uv")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

PYTHONS=(3.11 3.12 3.13 3.14)
LINUX=(x86_64-manylinux_2_28 aarch64-manylinux_2_28)
MAC=aarch64-apple-darwin INTEL_MAC=x86_64-apple-darwin
WINDOWS=x86_64-pc-windows-msvc

# check EXTRA "PACKAGES THAT MAY COME AS SOURCE" PLATFORM...
check() {
    local extra=$1 options=(--only-binary :all:) name platform python
    for name in $2; do options+=(--no-binary "$name"); done
    shift 2
    # llama.cpp always comes as source, but CI's lock names the wheel that it has built.
    "$uv" --project "$root" export --quiet --no-default-groups ${extra:+--extra "$extra"} \
        --no-emit-project --no-emit-package llama-cpp-python -o "$scratch/pylock.toml" >/dev/null
    for platform in "$@"; do
        for python in "${PYTHONS[@]}"; do
            "$uv" pip install --quiet --dry-run --offline --no-config --target "$scratch/nothing" \
                --python-platform "$platform" --python-version "$python" "${options[@]}" \
                --preview-features pylock -r "$scratch/pylock.toml" || {
                echo "lumen-echo${extra:+[$extra]} can't be installed on $platform with Python $python." >&2
                exit 1
            }
        done
    done
    echo "lumen-echo${extra:+[$extra]} resolves for $* on Python ${PYTHONS[*]}."
}

check "" "" "${LINUX[@]}" $MAC $INTEL_MAC $WINDOWS
check chat "" "${LINUX[@]}" $MAC
check model evdev "${LINUX[@]}" $MAC
check model sentencepiece $INTEL_MAC
MACOSX_DEPLOYMENT_TARGET=14.0 check voice "evdev pocketsphinx srt" "${LINUX[@]}" $MAC
