#!/usr/bin/env bash
# A throwaway database server in DIR, reachable only through DIR/socket, as root with no password.
# It reads no option file and opens no port, so it cannot meet a database that is already running.
#
#   scratch-db.sh start DIR     create it if need be, and start it
#   scratch-db.sh stop DIR
#   scratch-db.sh sql DIR ...   run the client on it
#   scratch-db.sh with CMD ...  start one, run CMD with SCRATCH_DB=DIR, remove it
#
# SCRATCH_DURABLE=1 keeps the server's default durability; without it nothing is synced to disk.
set -euo pipefail
# shellcheck source=tools/mysql-paths.sh
source "$(dirname "$0")/mysql-paths.sh"

die() {
    echo "scratch-db: $*" >&2
    exit 1
}

die_with_log() {
    tail -n 20 "$1/log" >&2
    die "$2"
}

run_client() {
    local dir=$1 client
    shift
    client=$(mysql_client) || die "no mysql client found${MYSQL_HOME:+ under $MYSQL_HOME}"
    env -u MYSQL_PWD -u MYSQL_HOST MYSQL_TEST_LOGIN_FILE=/dev/null "$client" --no-defaults \
        --protocol=socket --socket="$dir/socket" --user=root --default-character-set=utf8mb4 "$@"
}

create_data() {
    local dir=$1 server=$2 install
    shift 2
    if is_mariadb "$server"; then
        install=$(find_mysql_program mariadb-install-db mysql_install_db) || die "mariadb-install-db is missing"
        "$install" --no-defaults ${MYSQL_HOME:+--basedir="$MYSQL_HOME"} "$@" --skip-test-db \
            --skip-name-resolve --auth-root-authentication-method=normal
    else
        "$server" --no-defaults "$@" --user="$(id -un)" --initialize-insecure
    fi >>"$dir/log" 2>&1 || die_with_log "$dir" "could not create a database in $dir"
}

start() {
    local dir=$1 server pid
    server=$(mysql_server) || die "no mysqld found${MYSQL_HOME:+ under $MYSQL_HOME}"
    mkdir -p "$dir/tmp"
    local common=(--datadir="$dir/data" --tmpdir="$dir/tmp")
    local options=(--socket="$dir/socket" --pid-file="$dir/pid" --skip-networking --secure-file-priv="$dir/tmp")
    # Not for mariadb-install-db: given a user, it changes the owner of files of the installed server.
    [[ $EUID != 0 ]] || options+=(--user=root)
    is_mariadb "$server" || options+=(--mysqlx=OFF)
    if [[ -z ${SCRATCH_DURABLE:-} ]]; then
        options+=(--innodb-flush-log-at-trx-commit=2 --skip-innodb-doublewrite --skip-log-bin
            --innodb-file-per-table=OFF --skip-performance-schema --loose-skip-innodb-log-writer-threads)
    fi
    [[ -d $dir/data ]] || create_data "$dir" "$server" "${common[@]}"

    setsid "$server" --no-defaults "${common[@]}" "${options[@]}" </dev/null >>"$dir/log" 2>&1 &
    pid=$!
    disown
    for _ in {1..1200}; do
        run_client "$dir" -e 'DO 1' 2>/dev/null && return 0
        kill -0 "$pid" 2>/dev/null || break
        sleep 0.05
    done
    kill "$pid" 2>/dev/null || true
    die_with_log "$dir" "the database in $dir did not start"
}

# A pid file can outlive its process, so the command line has to name our folder too.
is_ours() { grep -qzFx -- "--datadir=$2/data" "/proc/$1/cmdline" 2>/dev/null; }

stop() {
    local dir=$1 signal=${2:-TERM} pid
    pid=$(cat "$dir/pid" 2>/dev/null) || return 0
    is_ours "$pid" "$dir" || return 0
    kill -"$signal" "$pid"
    while is_ours "$pid" "$dir"; do sleep 0.05; done
}

with() {
    SCRATCH_DB=$(mktemp -d "${TMPDIR:-/tmp}/hearsay.XXXXXX")
    export SCRATCH_DB
    trap 'stop "$SCRATCH_DB" KILL; rm -rf "$SCRATCH_DB"' EXIT
    trap 'exit 130' INT TERM HUP
    start "$SCRATCH_DB"
    "$@"
}

[[ $# -ge 2 ]] || die "usage: scratch-db.sh start DIR | stop DIR | sql DIR [ARG...] | with COMMAND..."
verb=$1
shift
case $verb in
start) start "$(realpath -m "$1")" ;;
stop) stop "$(realpath -m "$1")" ;;
sql) run_client "$@" ;;
with) with "$@" ;;
*) die "unknown verb '$verb'" ;;
esac
