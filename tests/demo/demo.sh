#!/usr/bin/env bash
# An evening in a simulated realm, on a throwaway database. `make demo` builds first and runs this.
#
#   demo.sh             play the scenes in tests/demo/scenes, then clean up
#   KEEP=1 demo.sh      afterwards leave the database, the sidecar and the realm running, with the
#                       dashboard on HEARSAY_WEB_LISTEN, or else the first free loopback port from 8780
#   demo.sh stop DIR    end what KEEP=1 left in DIR
set -euo pipefail
cd "$(dirname "$0")/../.."
export BUILD=${BUILD:-build}

die() {
    echo "demo: $*" >&2
    exit 1
}

# A process id can be used again, so the process has to have our folder in its environment too.
is_ours() { grep -qzFx -- "SCRATCH_DB=$SCRATCH_DB" "/proc/$1/environ" 2>/dev/null; }

# The sidecar is the realm's child, and ends with it.
clean_up() {
    local pid
    if pid=$(cat "$SCRATCH_DB/realm.pid" 2>/dev/null) && is_ours "$pid"; then
        kill "$pid" || true
        while is_ours "$pid"; do sleep 0.05; done
    fi
    tools/scratch-db.sh stop "$SCRATCH_DB"
    rm -rf "$SCRATCH_DB"
}

# In the kernel's tables a port is in hexadecimal, and 0A means listening.
is_taken() { grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6; }

free_address() {
    local port=8780
    while is_taken "$port"; do port=$((port + 1)); done
    echo "127.0.0.1:$port"
}

keep_running() {
    local pid log=$SCRATCH_DB/demo-sidecar.log database="$SCRATCH_DB/socket;hearsay;hunter2;demo"
    export HEARSAY_WEB_LISTEN=${HEARSAY_WEB_LISTEN:-$(free_address)}
    setsid "$BUILD/realm-5.2" tests/demo/live.lua </dev/null >"$SCRATCH_DB/screen" 2>&1 &
    pid=$!
    echo "$pid" >"$SCRATCH_DB/realm.pid"
    until grep -q "logs in" "$SCRATCH_DB/screen" 2>/dev/null && grep -q dashboard "$log"; do
        kill -0 "$pid" 2>/dev/null || die "the realm did not start: $(cat "$SCRATCH_DB/screen")"
        sleep 0.05
    done
    grep -q "the dashboard is at" "$log" || die "$(grep dashboard "$log")"
    trap - EXIT
    cat <<END

The realm is still running, now on the real clock. Its dashboard is at

  http://$HEARSAY_WEB_LISTEN/

From $PWD:

  # what the player sees
  tail -f $SCRATCH_DB/screen

  # the sidecar's commands
  export AC_CHARACTER_DATABASE_INFO='.;${database}_chars'
  export AC_WORLD_DATABASE_INFO='.;${database}_world'
  $BUILD/hearsay --config /dev/null status
  $BUILD/hearsay --config /dev/null feed tail

  # SQL, such as: INSERT INTO hearsay_commands (kind, text) VALUES ('announce', 'Hello, realm.');
  ${MYSQL_HOME:+MYSQL_HOME=$MYSQL_HOME }tools/scratch-db.sh sql $SCRATCH_DB demo_chars

  # stop it all, and remove its files
  tests/demo/demo.sh stop $SCRATCH_DB
END
}

if [[ $# -gt 0 ]]; then
    [[ $# == 2 && $1 == stop ]] || die "usage: demo.sh [stop DIR]"
    SCRATCH_DB=$(realpath -m "$2")
    [[ -f $SCRATCH_DB/realm.pid ]] || die "$2 holds no demo"
    clean_up
    exit
fi

SCRATCH_DB=$(realpath "$(mktemp -d "${TMPDIR:-/tmp}/hearsay-demo.XXXXXX")")
export SCRATCH_DB
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

echo "Starting a throwaway database in $SCRATCH_DB ..."
tools/scratch-db.sh start "$SCRATCH_DB"
"$BUILD/realm-5.2" tests/demo/evening.lua
[[ ${KEEP:-0} == 0 ]] || keep_running
