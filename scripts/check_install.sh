#!/usr/bin/env bash
# Installs Echo outside the checkout, from a wheel and from the last commit, and has it remember.
# It never compiles llama.cpp: UV_FIND_LINKS must name a folder with its wheel, as in .ci/run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
uv=$(command -v uv || echo "$root/.tools/bin/uv")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export LUMEN_MODEL=smollm2-135m LUMEN_HOME=$scratch/home

install() {
    "$uv" pip install --quiet --python venv --only-binary llama-cpp-python \
        --reinstall-package lumen-echo "$1"
}

say() {
    printf '{"text": "%s"}\n' "$@" | venv/bin/lumen chat --jsonl | tail -n 1
}

expect() {
    local said
    said=$(cat)
    [[ $said == *"$1"* ]] || { echo "Expected $1 in: $said" >&2 && exit 1; }
}

"$uv" build --quiet --wheel --out-dir . "$root"
"$uv" venv --quiet --python "$root/.venv/bin/python" venv
wheel=$(echo "$scratch"/*.whl)
for file in encoder/weights/{turn,pair}.npz {en,zh}/says/facts.toml lumen_common/ties.toml; do
    venv/bin/python -m zipfile --list "$wheel" | expect "$file"
done

install "$wheel"
echo '{"role": "user", "text": "The ladder is in the loft.", "at": "2027-01-05T09:00Z"}' >old.jsonl
venv/bin/lumen-host memory import old.jsonl >/dev/null
venv/bin/lumen-host memory export | expect loft
echo "From a wheel without extras, lumen-host keeps a memory."

install "lumen-echo[chat] @ file://$wheel"
say "My canoe is called Pebble." "What is the capital of France?" | expect Paris
echo "From a wheel, Echo talks."

install "lumen-echo[model] @ git+file://$root"
say /new "What is my canoe called?" | expect Pebble
echo "From a git URL, Echo remembers."
