#!/usr/bin/env bash
# Spoils each service in turn, to show that the gates of systemd/check.sh can fail. `make lint` runs it.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/good" "$work/bad"
systemd/generate.sh "$work/good" /bin/true

# expect_refusal UNIT SED_SCRIPT MESSAGE
expect_refusal() {
    local output
    rm -f "$work"/bad/*
    sed "$2" "$work/good/$1" >"$work/bad/$1"
    if output=$(systemd/check.sh "$work/bad" 2>&1) || [[ $output != *"$3"* ]]; then
        echo "FAILED: $1 should be refused after '$2', with '$3'. The check said: $output" >&2
        exit 1
    fi
}

for unit in hearsay{,-city-check}{,@}.service hearsay-worker@.service; do
    expect_refusal "$unit" '/^StartLimitIntervalSec=/d; /^\[Service\]/a StartLimitIntervalSec=300' \
        StartLimitIntervalSec
    expect_refusal "$unit" '/^SystemCallFilter=/d' "$unit is more exposed than 2.0"
done

# systemd takes the last of two limits, and deletes a runtime folder when any unit that names it stops.
diff - <(cd "$work/good" && grep -E '^(RuntimeDirectory|CPUQuota|MemoryMax)=' -- * | LC_ALL=C sort) <<END
hearsay-city-check.service:MemoryMax=1G
hearsay-city-check@.service:MemoryMax=1G
hearsay-worker@.service:CPUQuota=100%
hearsay-worker@.service:MemoryMax=512M
hearsay.service:MemoryMax=1G
hearsay.service:RuntimeDirectory=hearsay
hearsay@.service:MemoryMax=1G
hearsay@.service:RuntimeDirectory=hearsay-%i
END
echo "units: a misplaced key and a weak sandbox are refused in every service"
