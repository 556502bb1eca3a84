#!/usr/bin/env bash
# Plays the demo's evening on the server in $SCRATCH_DB, then drives the dashboard in Chromium.
#
#   run.sh [-k WORDS]    the arguments are Python's unittest's
#
# SCREENSHOTS=dir also saves a picture of every page there: light, dark, and on a phone.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${SCRATCH_DB:?is not set: run this through tools/scratch-db.sh with}"
export BUILD=${BUILD:-build}
# So that no test reaches the model or the Redis of whoever runs it.
unset "${!HEARSAY_@}"

"$BUILD/realm-5.2" tests/demo/evening.lua >"$SCRATCH_DB/evening.log" 2>&1 ||
    { tail -n 30 "$SCRATCH_DB/evening.log" "$SCRATCH_DB/demo-sidecar.log" >&2 && exit 1; }
exec /usr/bin/python3 -B -m unittest discover --start-directory tests/web --pattern '*_test.py' --verbose "$@"
