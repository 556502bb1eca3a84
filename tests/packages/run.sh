#!/usr/bin/env bash
# Tries hearsay as a user gets it: from the .deb, and from `make install` in a clone of the committed HEAD.
# It installs the package on this machine and purges it again, so it is for CI and not part of `make test`.
set -euo pipefail
cd "$(dirname "$0")/../.."
unset "${!HEARSAY_@}" MYSQL_HOME SANITIZE DESTDIR PREFIX
export BUILD=${BUILD:-build}

# Whether a folder holds the files of lua/ and no others, without their subfolders.
is_the_script() {
    diff <(find lua -type f -execdir cksum {} + | sort) <(cd "$1" && cksum ./* | sort)
}

die() {
    echo "packages: $*" >&2
    exit 1
}

if [[ -z ${SCRATCH_DB:-} ]]; then
    tools/setup.sh test-packages
    exec tools/scratch-db.sh with tests/packages/run.sh
fi

if dpkg-query --status hearsay &>/dev/null || getent passwd hearsay >/dev/null || [[ -e /etc/hearsay ]]; then
    die "this machine has a hearsay of its own (the package, the user or /etc/hearsay), which the test would remove"
fi

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

work=$(mktemp -d)
has_installed=
clean_up() {
    if [[ $has_installed ]]; then
        as_root dpkg --purge hearsay &>/dev/null || true
        as_root rm -rf /etc/hearsay
        as_root userdel hearsay || true
    fi
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

# try_installation NAME PREFIX UNIT_FOLDER
try_installation() {
    local name=$1 prefix=$2
    mkdir "$work/$name-units" "$work/$name-realm"
    cp "$3"/hearsay* "$work/$name-units"
    [[ $(grep -l "^ExecStart=$prefix/bin/hearsay " "$work/$name-units"/* | wc -l) == 5 ]] ||
        die "$name: not all five services run $prefix/bin/hearsay"
    systemd/check.sh "$work/$name-units" >/dev/null
    is_the_script "$prefix/share/hearsay/lua"
    diff pool/communication.proto "$prefix/share/hearsay/communication.proto"

    "$BUILD/realm-5.2" tests/packages/first_day.lua "$name" "$prefix/bin/hearsay" "$work/$name-realm"
}

try_clone() {
    local prefix=$work/prefix warnings
    git clone --quiet "file://$PWD" "$work/clone"
    # The package has the optimised build.
    make -C "$work/clone" -j"$(nproc)" install BUILD=build CFLAGS=-O0 PREFIX="$prefix" >/dev/null
    mv "$work/clone" "$work/moved" # so that the program cannot lean on where it was built
    try_installation clone "$prefix" "$prefix/lib/systemd/system"

    warnings=$(LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings=w --local-file "$prefix/share/man/man1/hearsay.1" 2>&1 >"$work/man")
    [[ -z $warnings ]] || die "the man page: $warnings"
    grep -qF "hearsay city restore Stormwind --dry-run" "$work/man" || die "the man page lacks its examples"
    grep -qF "$prefix/share/doc/hearsay" "$work/man" || die "the man page does not follow PREFIX"
    tests/packages/completions.sh "$prefix/share/bash-completion/completions/hearsay" \
        "$prefix/share/zsh/site-functions" "$prefix/share/fish/vendor_completions.d/hearsay.fish"

    touch "$prefix/share/hearsay/lines/mine.txt"
    make -C "$work/moved" uninstall PREFIX="$prefix" >/dev/null
    diff <(echo "$prefix/share/hearsay/lines/mine.txt") <(find "$prefix" -type f)
}

try_deb() {
    local before
    before=$(git status --porcelain)
    has_installed=yes
    make install-deb
    [[ $(git status --porcelain) == "$before" ]] || die "make deb changed the checkout"
    lintian --allow-root --fail-on error,warning "$BUILD"/deb/*.changes
    dpkg-deb --fsys-tarfile "$BUILD"/hearsay_*.deb | tar -xO ./usr/share/doc/hearsay/copyright >"$work/copyright"
    grep -q 'Permission to use, copy, modify, distribute and sell these word' "$work/copyright" ||
        die "the word list's notice is missing"

    getent passwd hearsay >/dev/null || die "the package made no user"
    [[ ! -e /etc/hearsay ]] || die "the package made settings"
    try_installation deb /usr "$(dirname "$(dpkg --listfiles hearsay | grep '/hearsay\.service$')")"

    as_root install -D -m 600 "$work/deb-realm/hearsay.conf" /etc/hearsay/hearsay.conf
    as_root cp /etc/hearsay/{hearsay,second}.conf
    as_root touch /etc/hearsay/{mine.conf,model.key}
    as_root dpkg --install "$BUILD"/hearsay_*.deb >/dev/null
    [[ -z $(find /etc/systemd -type l -name 'hearsay*') ]] || die "the package enabled a unit"
    tests/packages/upgrade.sh /usr/libexec/hearsay/restart-if-safe /usr/bin/hearsay

    as_root systemctl --quiet enable hearsay.service hearsay@second.service hearsay-city-check@second.timer \
        hearsay-worker@attic.service
    as_root dpkg --remove hearsay >/dev/null
    [[ -e /etc/hearsay/hearsay.conf ]] || die "removing the package took the settings"
    as_root dpkg --purge hearsay >/dev/null
    [[ -z $(find /etc/systemd -type l -name 'hearsay*') ]] || die "the purge left a unit enabled"
    diff <(printf '%s\n' mine.conf model.key) <(ls /etc/hearsay)
    tools/scratch-db.sh sql "$SCRATCH_DB" -e 'DO (SELECT COUNT(*) FROM deb_chars.hearsay_bounties)'
    is_the_script "$work/deb-realm/bin/lua_scripts/hearsay"
}

make "$BUILD/realm-5.2" >/dev/null
try_clone
try_deb
echo "packages: passed in $SECONDS s"
