#!/usr/bin/env bash
# `make deb`: builds the Debian package from a copy of the sources, and leaves it in $BUILD.
set -euo pipefail
umask 022

version=$1 output=$(realpath -m "$BUILD")
# The package is built with the distribution's flags and libraries, whatever this make was told.
unset BUILD DESTDIR DICTIONARY MAKEFLAGS MAKELEVEL MFLAGS MYSQL_HOME PREFIX SANITIZE UNITDIR WERROR ZSHDIR
tools/setup.sh deb

if [[ $(dpkg-parsechangelog --show-field Version) != "$version" ]]; then
    echo "deb: debian/changelog has no entry for version $version at its top" >&2
    exit 1
fi

work=$output/deb
rm -rf "$work" "$output"/hearsay_*.deb
mkdir -p "$work/hearsay"
cp -R Makefile README.md CHANGELOG.md LICENSE core pipeline pool knowledge handlers sidecar lua sql docs \
    monitoring systemd packaging debian tools "$work/hearsay"

echo "deb: building; the log is $work/log"
if ! (cd "$work/hearsay" && dpkg-buildpackage --build=binary --no-sign) >"$work/log" 2>&1; then
    tail -n 30 "$work/log" >&2
    exit 1
fi
cp "$work"/hearsay_*.deb "$output"
echo "built $(echo "$output"/hearsay_*.deb)"
