# shellcheck shell=bash
# Sourced: finds the database's programs, under MYSQL_HOME if that is set.
# Set-up's tests hide the installed ones with MYSQL_SEARCH_PATH.

# Prints the path of the first of the named programs that exists.
find_mysql_program() {
    local search=${MYSQL_SEARCH_PATH:-$PATH:/usr/sbin:/usr/local/sbin:/usr/local/mysql/bin} name
    if [[ -n ${MYSQL_HOME:-} ]]; then
        search=$MYSQL_HOME/bin:$MYSQL_HOME/sbin:$MYSQL_HOME/scripts
    fi
    for name in "$@"; do
        PATH=$search type -P "$name" && return 0
    done
    return 1
}

mysql_server() { find_mysql_program mysqld mariadbd; }
mysql_client() { find_mysql_program mariadb mysql; }
mysql_dump() { find_mysql_program mariadb-dump mysqldump; }
mysql_client_config() { find_mysql_program mariadb_config mysql_config; }

is_mariadb() { [[ $("$1" --no-defaults --version) == *MariaDB* ]]; }
