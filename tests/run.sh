#!/usr/bin/env bash
# Every test. `make test` builds first. Tests spend much of their time waiting, so they run in lanes side by
# side, each lane on a database server of its own, and each lane's output is printed when it ends.
set -uo pipefail

# These share one load of the real game data.
real_data=(advice checker raid real_answer restore zones)
slow=(baseline cli daemon doctor feed install web)
waiting=(backup casting coordinator dialogue expiring failing hosting hub launcher refusal scheduler scripts worker)
talking=(ambush answer channels chat chronicle companion console director guide guide_chat memory model question replay
    rumor slander story wipe)

# ONE_LUA=1 leaves these out. The engine's usual Lua is 5.2.
on_other_luas() { [[ -n ${ONE_LUA:-} ]] || LUAS=$1 tests/lua/run.sh; }

run_lane() {
    case $1 in
    data) "$BUILD/check" "${real_data[@]}" && on_other_luas "5.1 luajit" ;;
    slow) "$BUILD/check" "${slow[@]}" && tests/setup.sh ;;
    waiting) "$BUILD/check" "${waiting[@]}" && on_other_luas "5.3 5.4" ;;
    talking) "$BUILD/check" "${talking[@]}" ;;
    rest) "$BUILD/check" --except "${real_data[@]}" "${slow[@]}" "${waiting[@]}" "${talking[@]}" ;;
    lua) LUAS=5.2 tests/lua/run.sh ;;
    pool) LUAS=5.2 FOLDER=tests/pool tests/lua/run.sh ;;
    esac
}

case ${1:-} in
--on-database)
    echo "Lane $2, on $(tools/scratch-db.sh sql "$SCRATCH_DB" -Nse 'SELECT VERSION()')"
    run_lane "$2"
    ;;
--lane)
    output=$(tools/scratch-db.sh with "$0" --on-database "$2" 2>&1) && result=passed || result=FAILED
    grep -v "^hearsay: warning: event .* is set aside" <<<"$output"
    echo "Lane $2 $result after $SECONDS s"
    [[ $result == passed ]]
    ;;
*)
    read -ra lanes <<<"${LANES:-data slow waiting talking rest lua pool}"
    echo "Testing in ${#lanes[@]} lanes ..."
    printf '%s\n' "${lanes[@]}" | xargs -P 7 -n 1 "$0" --lane
    ;;
esac
