#!/usr/bin/env bash
# The image's entry point. Its arguments are hearsay's. Before `run` it sets the realm up, or upgrades it.
set -euo pipefail

[[ ${1:-} == run ]] || exec hearsay "$@"

# A container's first process ignores the signals that it does not handle.
trap 'exit 143' TERM INT

token=${HEARSAY_WEB_TOKEN_FILE:-}
if [[ -n $token && ! -s $token ]]; then
    (umask 077 && od -An -N24 -tx1 -w24 /dev/urandom | tr -d ' ' >"$token")
    echo "The site's password is in $token."
fi

options=(--yes --script-dir /lua_scripts)
# The game writes this file at its first start, which may come after ours.
game_conf=/azerothcore/env/dist/etc/worldserver.conf
[[ ! -r $game_conf ]] || options+=(--worldserver-conf "$game_conf")

# After a reboot the engine starts containers in any order, so the database may not be up yet.
until hearsay init "${options[@]}"; do
    if ((SECONDS >= 60)); then
        echo "Set-up has failed for a minute; giving up." >&2
        exit 1
    fi
    echo "Trying again in 5 s." >&2
    sleep 5 &
    wait $!
done
exec hearsay "$@"
