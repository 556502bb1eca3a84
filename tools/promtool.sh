#!/usr/bin/env bash
# Runs promtool. If there is none, it is unpacked once from Debian's package into the user's cache: installing
# that package would start a Prometheus.
set -euo pipefail

type -P promtool >/dev/null && exec promtool "$@"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hearsay
if [[ ! -x $cache/promtool ]]; then
    echo "promtool: unpacking it into $cache" >&2
    mkdir -p "$cache"
    stage=$(mktemp -d "$cache/unpacking.XXXXXX")
    trap 'rm -rf "$stage"' EXIT
    # With lists of its own, so that it needs no root and the machine's may be old.
    mkdir -p "$stage/lists/partial"
    apt=(apt-get -qq -o "Dir::State::Lists=$stage/lists" -o "Dir::Cache=$stage" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update </dev/null
    (cd "$stage" && { "${apt[@]}" download promtool 2>/dev/null || "${apt[@]}" download prometheus; } </dev/null)
    dpkg-deb --extract "$stage"/prom*.deb "$stage/files"
    mv "$stage/files/usr/bin/promtool" "$cache/promtool"
    rm -rf "$stage"
fi
exec "$cache/promtool" "$@"
