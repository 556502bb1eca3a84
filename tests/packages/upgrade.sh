#!/usr/bin/env bash
# upgrade.sh SCRIPT PROGRAM tests debian/restart-if-safe on real processes, with stand-ins for systemd's tools.
set -euo pipefail
script=$1 program=$2

work=$(mktemp -d)
started=()
trap 'kill "${started[@]}"; rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/etc" "$work/running"

cat >"$work/bin/systemctl" <<END
#!/usr/bin/env bash
case \$1 in
list-units) ls "$work/running" | sed 's/\$/ loaded active running hearsay/' ;;
show) cat "$work/running/\${*: -1}" ;;
*) exit 1 ;;
esac
END
printf '#!/bin/sh\necho "$*" >>"%s"\n' "$work/calls" >"$work/bin/deb-systemd-invoke"
chmod +x "$work"/bin/*

# given_running UNIT SED_SCRIPT: the program, edited so, runs and has been deleted since, as after an upgrade.
# It waits for its settings on a pipe that nobody writes to.
mkfifo "$work/pipe"
exec 3<>"$work/pipe"
given_running() {
    LC_ALL=C sed "$2" "$program" >"$work/old"
    chmod +x "$work/old"
    "$work/old" --config "$work/pipe" settings show &
    started+=($!)
    until [[ /proc/$!/exe -ef $work/old ]]; do kill -0 $! && sleep 0.01 || exit 1; done
    echo $! >"$work/running/$1"
    rm "$work/old"
}

given_running hearsay.service ''
given_running hearsay@same.service ''
given_running hearsay@older.service 's|sql/002_|xql/002_|g'
given_running hearsay@renamed.service ''
echo 0 >"$work/running/hearsay@gone.service"
touch "$work"/etc/{hearsay,same,older,gone}.conf
printf '[feed]\nretired_setting = 1\n' >"$work/etc/renamed.conf"

PATH=$work/bin:$PATH "$script" "$program" "$work/etc" 2>"$work/said"
diff -u <(printf 'try-restart %s\n' hearsay.service hearsay@same.service) <(LC_ALL=C sort "$work/calls")
for words in 'hearsay@older.service still runs the old version, because the new version needs its tables' \
    "hearsay --config $work/etc/older.conf init" "refuses $work/etc/renamed.conf"; do
    grep -qF "$words" "$work/said" || { echo "FAILED: no '$words' in: $(cat "$work/said")" >&2 && exit 1; }
done
echo "upgrade: only the sidecars that can start again are restarted"
