#!/usr/bin/env bash
# The game side's figures, against the database in $SCRATCH_DB: latency, rows written, and the script's cost.
set -euo pipefail
cd "$(dirname "$0")/../.."
export BUILD=${BUILD:-build}

"$BUILD/realm-5.2" tests/bench/game_latency.lua
echo
"$BUILD/realm-5.2" tests/bench/game_rows.lua
echo
"$BUILD/realm-5.2" tests/bench/game_cost.lua
