#!/bin/sh
# Records in api/ what Keel now offers. It refuses to drop or change a line, unless given --break.
set -eu
case ${1-} in
"") KEEL_API=add ;;
--break) KEEL_API=break ;;
*) echo "usage: record-api.sh [--break]" >&2 && exit 2 ;;
esac
export KEEL_API
go test -C "$(dirname "$0")/.." -count=1 -vet=off -run '^TestPromises' . ./cmd/demo ./cmd/cook ./benchmarks/internal/report
