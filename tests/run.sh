#!/usr/bin/env bash
# Every test, against the database in $SCRATCH_DB. `make test` builds first and provides that.
set -uo pipefail

echo "Testing on $(tools/scratch-db.sh sql "$SCRATCH_DB" -Nse 'SELECT VERSION()')"
status=0
"$BUILD/check" 2>&1 | grep --line-buffered -v "^hearsay: warning: event .* is set aside" || status=1
tests/lua/run.sh || status=1
tests/setup.sh || status=1
exit $status
