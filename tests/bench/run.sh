#!/usr/bin/env bash
# Every benchmark, against the database in $SCRATCH_DB. ONLY="feed game" picks some.
set -euo pipefail

tools/scratch-db.sh sql "$SCRATCH_DB" -Nse "SELECT CONCAT('Server ', VERSION(),
    ', innodb_flush_log_at_trx_commit=', @@innodb_flush_log_at_trx_commit,
    ', log_bin=', @@log_bin, ', sync_binlog=', @@sync_binlog)"
echo "$(nproc) cores:$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2)"

for name in ${ONLY:-feed catch_up scale game day city society knowledge questions checker dialogue pool web chronicle year}; do
    echo
    if [[ -x tests/bench/$name.sh ]]; then "tests/bench/$name.sh"; else "$BUILD/bench-$name"; fi
done
