#!/usr/bin/env bash
# The pool's figures, against the database in $SCRATCH_DB: the coordinator's cost, then recovery.
set -euo pipefail
cd "$(dirname "$0")/../.."
export BUILD=${BUILD:-build}

"$BUILD/bench-pool"
"$BUILD/realm-5.2" tests/bench/pool_recovery.lua
