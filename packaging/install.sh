#!/usr/bin/env bash
# `make install` and `make uninstall`, which set BUILD, DESTDIR, PREFIX, UNITDIR and ZSHDIR.
# Both go by one list of files. Neither touches settings, users, services, the database or the game.
set -euo pipefail
umask 022

die() {
    echo "install: $*" >&2
    exit 1
}

# It ends up in ExecStart, where systemd gives spaces, quotes, % and $ a meaning.
[[ $PREFIX =~ ^/[[:alnum:]/._+-]*$ ]] ||
    die "PREFIX must be an absolute path of letters, digits and / . _ + -, not '$PREFIX'"
PREFIX=${PREFIX%/}

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/units"
systemd/generate.sh "$stage/units" "$PREFIX/bin/hearsay"

# each_file ACTION calls ACTION MODE SOURCE TARGET.
each_file() {
    local action=$1 share=$PREFIX/share file
    "$action" 755 "$BUILD/hearsay" "$PREFIX/bin/hearsay"
    "$action" 644 "$stage/hearsay.1" "$share/man/man1/hearsay.1"
    "$action" 644 "$BUILD/share/hearsay.bash" "$share/bash-completion/completions/hearsay"
    "$action" 644 "$BUILD/share/hearsay.zsh" "$ZSHDIR/_hearsay"
    "$action" 644 "$BUILD/share/hearsay.fish" "$share/fish/vendor_completions.d/hearsay.fish"
    "$action" 644 systemd/hearsay.sysusers "$PREFIX/lib/sysusers.d/hearsay.conf"
    "$action" 644 pool/communication.proto "$share/hearsay/communication.proto"
    for file in pool/profile/*.json; do
        "$action" 644 "$file" "$share/hearsay/profiles/${file##*/}"
    done
    for file in handlers/*/raids/*.json; do
        "$action" 644 "$file" "$share/hearsay/raids/${file##*/}"
    done
    for file in monitoring/*; do
        "$action" 644 "$file" "$share/hearsay/$file"
    done
    for file in "$stage"/units/*; do
        "$action" 644 "$file" "$UNITDIR/${file##*/}"
    done
    for file in README.md CHANGELOG.md LICENSE docs/*.* docs/reference/*; do
        "$action" 644 "$file" "$share/doc/hearsay/$file"
    done
    # Flat, as `hearsay init` puts the script into the game.
    for file in lua/*.* lua/*/*.*; do
        "$action" 644 "$file" "$share/hearsay/lua/${file##*/}"
    done
    for file in knowledge/language/english/{lines,traits}/*.txt; do
        "$action" 644 "$file" "$share/hearsay/${file#knowledge/language/english/}"
    done
    for file in knowledge/language/*/{,*/}*.txt; do
        [[ $file == */english/* ]] || "$action" 644 "$file" "$share/hearsay/languages/${file#knowledge/language/}"
    done
    for file in handlers/lua/{hearsay.d.lua,examples/*}; do
        "$action" 644 "$file" "$share/hearsay/handlers/${file##*/}"
    done
    for file in knowledge/language/english/{examples/*,terms,nicknames,lore}.txt; do
        "$action" 644 "$file" "$share/hearsay/questions/${file##*/}"
    done
    for file in handlers/*/*lines.txt; do
        name=${file#handlers/} && name=${name%lines.txt} && name=${name/\//_}
        "$action" 644 "$file" "$share/hearsay/lines/${name%_}.txt"
    done
}

put() { install -D -m "$1" "$2" "$DESTDIR$3"; }
remove() { rm -f "$DESTDIR$3"; }

case ${1:-} in
install)
    sed "s|@PREFIX@|$PREFIX|" "$BUILD/share/hearsay.1" >"$stage/hearsay.1"
    # The game runs every file that it is given, so none of an earlier version may stay.
    rm -f "$DESTDIR$PREFIX"/share/hearsay/lua/hearsay_*.{lua,ext}
    each_file put
    echo "installed $DESTDIR$PREFIX/bin/hearsay"
    [[ -n $DESTDIR ]] || echo "Next, and after each upgrade: sudo hearsay init"
    ;;
uninstall)
    each_file remove
    for folder in "$DESTDIR$PREFIX"/share/{,doc/}hearsay; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
    echo "removed hearsay from $DESTDIR$PREFIX; its settings, its tables and the game's script are left"
    ;;
*) die "usage: install.sh install | uninstall" ;;
esac
