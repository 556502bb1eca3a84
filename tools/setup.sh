#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing for: build, demo, test, test-web, test-real, bench,
# lint, fuzz, deb or test-packages.
# People run this on their game server, so it never removes a package, and never upgrades a database server or
# changes its configuration.
set -euo pipefail
# shellcheck source=tools/mysql-paths.sh
source "$(dirname "$0")/mysql-paths.sh"

die() {
    echo "setup: $*" >&2
    exit 1
}

purpose=${1:-build}
wanted=(gcc libc6-dev pkg-config libjansson-dev libinih-dev libsystemd-dev libutf8proc-dev libxxhash-dev liblinear-dev
    uthash-dev libhiredis-dev liblua5.2-dev libprotobuf-c-dev protobuf-c-compiler libmicrohttpd-dev
    libicu-dev libstemmer-dev)
[[ -n ${DICTIONARY:-} ]] || wanted+=(wamerican)

# Adds a package unless the program is there already, from whichever maker.
unless_found() {
    "$1" >/dev/null && return 0
    [[ -z ${MYSQL_HOME:-} ]] || die "MYSQL_HOME=$MYSQL_HOME has no $2 in bin/ or sbin/"
    wanted+=("$3")
}

is_installed() { grep -qx installed <<<"$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null)"; }

if [[ $purpose == deb ]]; then
    # A package can depend only on a packaged library.
    is_installed libmysqlclient-dev || wanted+=(libmariadb-dev)
else
    unless_found mysql_client_config mysql_config libmariadb-dev
fi

# libcurl's development packages conflict with each other, and any of them will do.
is_installed libcurl4-gnutls-dev || is_installed libcurl4-nss-dev || wanted+=(libcurl4-openssl-dev)

case $purpose in
build) ;;
demo | test | test-web | bench | lint | test-packages)
    unless_found mysql_server mysqld mariadb-server-core
    unless_found mysql_client mysql mariadb-client-core
    ;;&
test | bench | lint)
    wanted+=(check liblua5.1-0-dev liblua5.3-dev liblua5.4-dev libluajit-5.1-dev)
    wanted+=(protobuf-compiler python3-protobuf)
    # redis-tools holds the server's program; the redis-server package would start a service as well.
    type -P redis-server redis-cli >/dev/null || wanted+=(redis-tools)
    ;;&
test) unless_found mysql_dump mysqldump mariadb-client ;;
test-web) wanted+=(chromium chromium-driver python3-selenium fonts-dejavu-core) ;;
bench) wanted+=(python3-mysqldb) ;;
test-real) wanted+=(python3-mysqldb python3-pycryptodome) ;;
lint) wanted+=(clang-format clang-tidy lua-check eslint flake8 mypy shellcheck systemd procps) ;;
# libFuzzer and the sanitizers, for the default clang; llvm names the functions in their reports.
fuzz) wanted+=(clang llvm libclang-rt-dev) ;;
deb | test-packages) wanted+=(build-essential debhelper) ;;&
test-packages) wanted+=(lintian man-db zsh fish procps systemd) ;;
demo | deb) ;;
*) die "usage: setup.sh build | demo | test | test-web | test-real | bench | lint | fuzz | deb | test-packages" ;;
esac

if ! command -v dpkg-query >/dev/null; then
    echo "setup: not Debian or Ubuntu, so nothing is installed. The build needs the likes of: ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

as_root=()
if [[ $EUID != 0 ]]; then
    command -v sudo >/dev/null || die "sudo is missing. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
fi

# Ubuntu's needrestart would otherwise restart every service whose libraries changed, the database too.
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 LC_ALL=C apt-get -qq)
"${apt[@]}" update || echo "setup: could not refresh the package lists; trying with the old ones"

offered() { apt-cache search --names-only "^$1\$" | cut -d' ' -f1 | grep -E "^$1\$" | sort -V || true; }

# The machine's own, whichever server MYSQL_HOME picks for the build.
host_server=$(MYSQL_HOME='' mysql_server) || true

for i in "${!missing[@]}"; do
    case ${missing[i]} in
    libmariadb-dev)
        if [[ -n $host_server && -n $(offered libmysqlclient-dev) ]] && ! is_mariadb "$host_server"; then
            missing[i]=libmysqlclient-dev
        fi
        ;;
    mariadb-*-core)
        # Ubuntu 22.04 has these only with the version in the name.
        names=$(offered "${missing[i]}(-[0-9.]+)?")
        [[ -z $names ]] || grep -qx -- "${missing[i]}" <<<"$names" || missing[i]=${names##*$'\n'}
        ;;
    esac
done

install=(install --yes --no-remove --no-install-recommends "${missing[@]}")
plan=$("${apt[@]}" --simulate "${install[@]}") ||
    die "apt cannot install these without removing something, or cannot find them. Nothing was changed."
if grep -E '^Inst (mysql|mariadb|percona)[^ ]*server[^ ]* \[' <<<"$plan"; then
    die "that would upgrade and restart your database server. Nothing was changed; upgrade it when it suits you."
fi
# These packages own /etc/mysql. mariadb-common, which all of MariaDB's depend on, points my.cnf at its own file,
# so that MySQL would lose its datadir at its next start.
owners=$(sed -nE 's/^Inst ((mysql|mariadb|percona)[^ ]*-common[^ ]*) .*/\1/p' <<<"$plan" | xargs)
if [[ -n $host_server && -n $owners ]]; then
    die "installing ${missing[*]} would bring $owners, which changes /etc/mysql under $host_server. Nothing was changed.
Install the client and its headers from where that server came (MySQL's are mysql-client and libmysqlclient-dev),
or, unless this is for a .deb, unpack a MySQL anywhere and name it with MYSQL_HOME."
fi
echo "setup: installing ${missing[*]}${as_root:+ (with sudo)}"
upgraded=$(sed -nE 's/^Inst ([^ ]+) \[.*/\1/p' <<<"$plan" | xargs)
[[ -z $upgraded ]] || echo "setup: they need newer versions of $upgraded, so those are upgraded too"
"${apt[@]}" "${install[@]}" >/dev/null
