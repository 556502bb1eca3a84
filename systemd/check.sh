#!/usr/bin/env bash
# check.sh FOLDER fails if systemd finds fault with a unit there, or rates a service's exposure above 2.0.
set -euo pipefail

# Without --recursive-errors=no, a misplaced key is a warning and the status is 0.
systemd-analyze verify --recursive-errors=no --man=no "$1"/*

for service in "$1"/*.service; do
    if ! report=$(systemd-analyze security --offline=true --threshold=20 "$service"); then
        printf '%s\n%s\n' "$report" "${service##*/} is more exposed than 2.0" >&2
        exit 1
    fi
    tail -n 1 <<<"$report"
done
