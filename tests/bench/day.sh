#!/usr/bin/env bash
# A simulated day, against the database in $SCRATCH_DB.
set -euo pipefail
cd "$(dirname "$0")/../.."

BUILD=${BUILD:-build} PYTHONPATH=tests/faults python3 -B tests/bench/day.py
