#!/usr/bin/env bash
# Each language's set in a process of its own, since the time and the memory of loading are measured too.
set -euo pipefail

for set in tests/bench/questions/*.jsonl; do
    "$BUILD/bench-questions" "$set"
done
