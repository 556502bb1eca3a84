#!/usr/bin/env bash
# Runs the tests of the script and of the simulated realm on every Lua, against the server in $SCRATCH_DB.
#
#   run.sh [WORDS]    only the tests whose file or name contains WORDS
#
# LUAS="5.2 luajit" picks the versions. FOLDER=tests/pool runs the tests there instead of those in tests/lua.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit 1
: "${SCRATCH_DB:?is not set: run this through tools/scratch-db.sh with}"
export BUILD=${BUILD:-build}
# So that no test reaches the model or the Redis of whoever runs it.
unset "${!HEARSAY_@}"

passed=0 failed=0 skipped=0
for lua in ${LUAS:-5.2 5.1 5.3 5.4 luajit}; do
    output=$("$BUILD/realm-$lua" tests/lua/run.lua "$lua" "${1:-}" 2>&1)
    status=$?
    echo "$output"
    failed_here=0
    if [[ $output =~ ([0-9]+)\ passed,\ ([0-9]+)\ failed,\ ([0-9]+)\ skipped ]]; then
        passed=$((passed + BASH_REMATCH[1]))
        failed_here=${BASH_REMATCH[2]}
        skipped=$((skipped + BASH_REMATCH[3]))
    fi
    # A host that crashes, or that a sanitizer faults on the way out, is a failure too.
    [[ $status == 0 || $failed_here != 0 ]] || failed_here=1
    failed=$((failed + failed_here))
done

echo "lua: $passed passed, $failed failed, $skipped skipped"
[[ $failed == 0 && $passed != 0 ]]
