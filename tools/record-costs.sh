#!/bin/sh
# Measures the cost of every setting on this machine's GPU, for `demo settings` and docs/reference/settings.md.
# Usage: tools/record-costs.sh [DIR], and then go generate ./settings. DEMO names a demo that is built already.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/internal/app/settingcost/recorded}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [ -z "${DEMO:-}" ]; then
	DEMO=$work/demo
	go build -C "$root" -tags nowindow -o "$DEMO" ./cmd/demo
fi
mkdir -p "$out"

record() {
	name=$1
	shift
	"$DEMO" settings --measure --json --size 1920x1080 "$@" >"$work/costs"
	mv "$work/costs" "$out/$name.json"
}

# Rays take the place of some effects, and their cost would hide the smallest.
record 1-showcase builtin:showcase:0 --set gi=off --set traced-shadows=off
# The rest are measured again where they have work to do.
record 2-storm builtin:showcase:100 --only particles,particle-density,wind,geometry-caches,effect-texture-size --set gi=off --set traced-shadows=off
record 3-city builtin:city --only detail-error,occlusion-culling,significance,shadow-distance --set gi=off --set traced-shadows=off
record 4-room builtin:room --only baked-lighting --set gi=off --set traced-shadows=off
record 5-fluids builtin:fluids --only fluids --set gi=off --set traced-shadows=off
record 6-hair builtin:hair --only depth-of-field --camera strands --set gi=off --set traced-shadows=off
record 8-gi builtin:showcase:0 --only gi,gi-quality,traced-shadows,shadow-quality
record 9-skin builtin:hair --only skin-samples --camera portrait --set gi=off --set traced-shadows=off
