#!/usr/bin/env bash
# Tests tools/setup.sh against stand-ins for dpkg and apt, so that nothing is really installed.
# And debian/preinst, which guards the same database server.
set -uo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/bin" "$work/mysql/bin"
for program in mysqld mysql mysqldump mysql_config; do ln -s /bin/true "$work/mysql/bin/$program"; done

cat >"$work/bin/dpkg-query" <<'END'
#!/usr/bin/env bash
[[ " $ABSENT " == *" ${*: -1} "* ]] && exit 1
echo installed
END
cat >"$work/bin/apt-get" <<'END'
#!/usr/bin/env bash
if [[ $* == *--simulate* ]]; then
    echo "$PLAN"
    [[ $PLAN != Remv* ]]
elif [[ $* == *install* ]]; then
    echo "NEEDRESTART_SUSPEND=$NEEDRESTART_SUSPEND $*" >>"$CALLS"
fi
END
cat >"$work/bin/apt-cache" <<'END'
#!/usr/bin/env bash
printf '%s\n' $OFFERED | grep -E -- "${*: -1}" | sed 's/$/ - a package/'
END
cat >"$work/bin/sudo" <<'END'
#!/usr/bin/env bash
echo sudo >>"$CALLS.sudo"
exec "$@"
END
for server in MySQL MariaDB; do
    mkdir "$work/$server"
    printf '#!/bin/sh\necho "mysqld Ver 1 (%s)"\n' "$server" >"$work/$server/mysqld"
done
chmod +x "$work"/bin/* "$work"/*/mysqld

passed=0 failed=0

# judge NAME RESULT PATTERN
judge() {
    # shellcheck disable=SC2053 # the right side is meant as a pattern
    if [[ $2 == $3 ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED $1: $2"
    fi
}

# check NAME PATTERN [VARIABLE=VALUE...]: the pattern is for "status | output | install calls | sudo calls".
check() {
    local name=$1 pattern=$2 output
    shift 2
    : >"$work/calls"
    : >"$work/calls.sudo"
    output=$(env PATH="$work/bin:$PATH" CALLS="$work/calls" MYSQL_HOME="$work/mysql" ABSENT= PLAN= "$@" \
        tools/setup.sh "${PURPOSE:-demo}" 2>&1)
    judge "$name" "$? | $output | $(cat "$work/calls") | $(sort -u "$work/calls.sudo")" "$pattern"
}

sudo_expected=sudo
[[ $EUID != 0 ]] || sudo_expected=

check "with nothing missing, apt is not called" '0 |  |  | '
check "it names what it installs, and forbids removals and restarts" \
    "0 | setup: installing libinih-dev* | NEEDRESTART_SUSPEND=1 *--no-remove* libinih-dev | $sudo_expected" \
    ABSENT=libinih-dev
check "a server that is there is used" '0 |  |  | ' ABSENT="mariadb-server-core libmariadb-dev"
bare=(MYSQL_HOME= MYSQL_SEARCH_PATH=/nowhere ABSENT="mariadb-server-core mariadb-client-core libmariadb-dev")
check "a bare machine gets MariaDB's core packages" \
    '0 | * | * libmariadb-dev mariadb-server-core mariadb-client-core | *' "${bare[@]}" \
    OFFERED="mariadb-server-core mariadb-server-core-10.5 mariadb-client-core"
check "or, where only those exist, the ones with a version in the name" \
    '0 | * | * mariadb-server-core-10.6 mariadb-client-core-10.6 | *' "${bare[@]}" \
    OFFERED="mariadb-server-core-10.6 mariadb-client-core-10.6"
check "any of libcurl's development packages will do" '0 |  |  | ' ABSENT="libcurl4-openssl-dev libcurl4-nss-dev"
check "and with none, OpenSSL's is installed" '0 | * | * libcurl4-openssl-dev | *' \
    ABSENT="libcurl4-openssl-dev libcurl4-nss-dev libcurl4-gnutls-dev"
check "upgrades that come along are named" '0 | *newer versions of libsystemd0,* | *libinih-dev | *' \
    ABSENT=libinih-dev PLAN="Inst libsystemd0 [252.1] (252.2)"
check "a plan that removes a package is refused" '1 | *Nothing was changed* |  | *' \
    ABSENT=libinih-dev PLAN="Remv mysql-server-8.0"
check "a plan that upgrades the database is refused" '1 | *restart your database* |  | *' \
    ABSENT=libinih-dev PLAN="Inst mariadb-server [1:10.11.3] (1:10.11.6)"
check "a wrong MYSQL_HOME is named" '1 | *MYSQL_HOME=/nowhere has no mysql_config* |  | ' MYSQL_HOME=/nowhere

no_headers=(MYSQL_HOME= ABSENT="libmariadb-dev libmysqlclient-dev")
repoints="Inst mariadb-common (1:10.11.6 Debian:12.5/stable [all])"
for purpose in build deb; do
    PURPOSE=$purpose check "$purpose: beside MySQL, its own headers are installed" \
        '0 | * | *-recommends libmysqlclient-dev | *' "${no_headers[@]}" MYSQL_SEARCH_PATH="$work/MySQL" \
        OFFERED=libmysqlclient-dev
    PURPOSE=$purpose check "$purpose: and where apt has none, its my.cnf is not given to MariaDB" \
        '1 | *would bring mariadb-common*Nothing was changed*libmysqlclient-dev* |  | *' "${no_headers[@]}" \
        MYSQL_SEARCH_PATH="$work/MySQL" OFFERED=default-libmysqlclient-dev PLAN="$repoints"
    PURPOSE=$purpose check "$purpose: beside MariaDB, its headers are" '0 | * | *-recommends libmariadb-dev | *' \
        "${no_headers[@]}" MYSQL_SEARCH_PATH="$work/MariaDB" OFFERED=libmysqlclient-dev
done
PURPOSE=bench check "no other package may bring mariadb-common, whatever MYSQL_HOME says" \
    '1 | *python3-mysqldb would bring mariadb-common* |  | *' ABSENT=python3-mysqldb \
    MYSQL_SEARCH_PATH="$work/MySQL" PLAN="$repoints"
check "nor may one that owns a server's settings be upgraded" '1 | *would bring mysql-common* |  | *' \
    ABSENT=libinih-dev MYSQL_SEARCH_PATH="$work/MariaDB" PLAN="Inst mysql-common [5.8] (8.4.3 MySQL [amd64])"
check "with no server there is no configuration to spoil" '0 | * | * libmariadb-dev * | *' "${bare[@]}" \
    PLAN="$repoints"

# preinst STATUS LIBRARY FILE...: the package's own guard, on a machine that has these files.
preinst() {
    local expected=$1 library=$2 root
    shift 2
    root=$(mktemp -d -p "$work")
    for file; do install -D /dev/null "$root/usr/$file"; done
    sed "s/#MARIADB_LIBRARY#/$library/" debian/preinst | DPKG_ROOT=$root sh -s install 2>/dev/null
    judge "preinst with '$library' and $*" "$?" "$expected"
}
preinst 1 libmariadb3 sbin/mysqld
preinst 0 '' sbin/mysqld
preinst 0 libmariadb3 sbin/mysqld lib/x86_64-linux-gnu/libmariadb.so.3
preinst 0 libmariadb3 sbin/mysqld sbin/mariadbd
preinst 0 libmariadb3

echo "setup: $passed passed, $failed failed"
[[ $failed == 0 ]]
