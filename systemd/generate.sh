#!/usr/bin/env bash
# generate.sh FOLDER PROGRAM writes every unit into FOLDER, to run PROGRAM.
# hearsay.service holds the one copy of the sandbox, and each unit of a realm gets a template for further realms.
set -euo pipefail
folder=$1 program=$2 here=$(dirname "$0")

sandbox=$(sed -n '/^# The sandbox/,/^\[Install\]/{/^\[Install\]/!p}' "$here/hearsay.service")
[[ -n $sandbox ]] || { echo "hearsay.service has no line that starts with '# The sandbox'" >&2 && exit 1; }

cat "$here/hearsay.service" >"$folder/hearsay.service"
cat "$here/hearsay-city-check.timer" >"$folder/hearsay-city-check.timer"
cat "$here/hearsay-city-check.service.in" - <<<$'\n'"$sandbox" >"$folder/hearsay-city-check.service"
# A worker has a memory limit of its own.
cat "$here/hearsay-worker@.service.in" - <<<$'\n'"$(grep -v '^MemoryMax=' <<<"$sandbox")" \
    >"$folder/hearsay-worker@.service"
sed -i "s|^ExecStart=/usr/local/bin/hearsay |ExecStart=$program |" "$folder"/hearsay{,-city-check,-worker@}.service

for unit in hearsay.service hearsay-city-check.service hearsay-city-check.timer; do
    sed -e 's|/etc/hearsay/hearsay.conf|/etc/hearsay/%i.conf|' -e 's|^Description=.*|& (%i)|' \
        -e 's|^RuntimeDirectory=.*|&-%i|' "$folder/$unit" >"$folder/${unit/./@.}"
done
