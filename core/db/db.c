#include "core/db/db.h"

#include "core/clock.h"
#include "core/heap.h"
#include "core/string_list.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <pthread.h>
#include <stdio.h>

struct db {
    MYSQL *mysql;
    int (*check_write)(struct db *db);
    db_rewriter *rewrite;
    bool in_transaction, has_written;
};

/* The two servers number these differently, and each one's header has only its own. */
enum {
    MARIADB_CONNECTION_KILLED = 1927,
    MYSQL_IDLE_TOO_LONG = 4031,
    FIRST_CLIENT_ERROR = 2000,
    LAST_CLIENT_ERROR = 2999,
};

static int error_code(MYSQL *mysql)
{
    unsigned number = mysql_errno(mysql);
    switch (number) {
    case ER_LOCK_DEADLOCK:
    case ER_LOCK_WAIT_TIMEOUT:
        return -EAGAIN;
    case ER_TRUNCATED_WRONG_VALUE_FOR_FIELD:
        return -EBADMSG;
    case ER_DUP_ENTRY: /* our keys are of our own making, so this is never the fault of an event */
        return -EIO;
    case ER_DUP_FIELDNAME:
    case ER_DUP_KEYNAME:
    case ER_WRONG_OBJECT:
        return -EEXIST;
    case ER_NO_SUCH_TABLE:
        return -ENOENT;
    case ER_DBACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
    case ER_COLUMNACCESS_DENIED_ERROR:
        return -EACCES;
    case ER_CON_COUNT_ERROR:
    case ER_SERVER_SHUTDOWN:
    case MARIADB_CONNECTION_KILLED:
    case MYSQL_IDLE_TOO_LONG:
        return -ENOTCONN;
    default:
        break;
    }
    const char *state = mysql_sqlstate(mysql);
    if ((number >= FIRST_CLIENT_ERROR && number <= LAST_CLIENT_ERROR) || strncmp(state, "08", 2) == 0)
        return -ENOTCONN;
    bool about_data = strncmp(state, "22", 2) == 0 || strncmp(state, "23", 2) == 0;
    return about_data ? -EBADMSG : -EIO;
}

static int server_error(struct db *db)
{
    int code = error_code(db->mysql);
    return errorf(code, "database error %u: %s", mysql_errno(db->mysql), mysql_error(db->mysql));
}

static void set_options(MYSQL *mysql, const struct connection *connection, unsigned patience)
{
    const unsigned connect_timeout = 5, local_files = 0;
    const bool yes = true;
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &connect_timeout);
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &local_files);
    if (patience) {
        mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &patience);
        mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &patience);
    }
    /* As in the game, "ssl" asks for encryption and does not check the certificate. */
#ifdef MARIADB_PACKAGE_VERSION_ID
    const bool no = false;
    mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &no);
    if (connection->tls)
        mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &yes);
#else
    const unsigned required = SSL_MODE_REQUIRED;
    mysql_options(mysql, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &yes);
    if (connection->tls)
        mysql_options(mysql, MYSQL_OPT_SSL_MODE, &required);
#endif
}

/* For a user who does not exist, MySQL pretends to one of its login methods, which may be one that is off. */
static int refusal(struct db *db)
{
    int r = server_error(db);
    if (mysql_errno(db->mysql) != ER_PLUGIN_IS_NOT_LOADED)
        return r;
    return errorf(r, "Access denied: there is no such user, or their way of logging in is off (%s)",
                  error_message());
}

static int start_session(struct db *db, const struct connection *to, unsigned patience)
{
    set_options(db->mysql, to, patience);
    if (!mysql_real_connect(db->mysql, to->host ? to->host : "localhost", to->user, to->password,
                            to->database, to->port, to->socket, 0))
        return refusal(db);
    if (to->tls && !mysql_get_ssl_cipher(db->mysql))
        return errorf(-EIO, "the connection asks for ssl, which the server does not offer");
    /* Keys are to be read plainly. MySQL would go over the rows of a range a second time, in the table's
     * order. MariaDB would make a table of a long IN list, and may then scan ours to join the two. */
    TRY(db_exec(db, "SET NAMES utf8mb4 COLLATE utf8mb4_bin, time_zone = '+00:00', autocommit = 1,"
                    " sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',"
                    " innodb_lock_wait_timeout = 5, lock_wait_timeout = 5, optimizer_switch = 'mrr=off'"
                    " /*M!100318 , in_predicate_conversion_threshold = 0 */"));
    /* Under REPEATABLE READ our gap locks would stall the game's INSERTs. */
    return db_exec(db, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
}

/* Oracle's library must not be started by two threads at once. */
static void start_library(void)
{
    if (mysql_library_init(0, NULL, NULL) != 0)
        abort();
}

int db_open(const struct connection *connection, unsigned patience, struct db **db)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    *db = must_allocate(1, sizeof **db);
    (*db)->mysql = must_have(mysql_init(NULL));

    int r = start_session(*db, connection, patience);
    if (r < 0) {
        AUTO_ARENA struct arena arena = {0};
        db_close(db);
        return errorf(r, "cannot open %s: %s", connection_describe(&arena, connection), error_message());
    }
    return 0;
}

void db_close(struct db **db)
{
    if (!*db)
        return;
    mysql_close((*db)->mysql);
    free(*db);
    *db = NULL;
}

void db_check_writes(struct db *db, int (*check)(struct db *db))
{
    db->check_write = check;
}

void db_on_reopening(struct db *db, db_rewriter *rewrite)
{
    db->rewrite = rewrite;
}

static int begin(struct db *db, const char *statement)
{
    TRY(db_exec(db, statement));
    db->in_transaction = true;
    db->has_written = false;
    return 0;
}

int db_begin(struct db *db)
{
    return begin(db, "BEGIN");
}

int db_begin_consistent(struct db *db)
{
    TRY(db_exec(db, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    return begin(db, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
}

void db_rollback(struct db *db)
{
    /* If this fails the connection is gone, and the server has rolled back. */
    (void)mysql_rollback(db->mysql);
    db->in_transaction = false;
}

static int commit(struct db *db)
{
    if (db->check_write && db->has_written)
        TRY(db->check_write(db));
    db->in_transaction = false;
    return db_exec(db, "COMMIT");
}

int db_end(struct db *db, int outcome)
{
    int committed = outcome < 0 ? outcome : commit(db);
    if (committed >= 0)
        return outcome;
    db_rollback(db);
    return committed;
}

struct db_value db_int(int64_t value)
{
    return (struct db_value){.type = DB_INT, .integer = value};
}

struct db_value db_uint(uint64_t value)
{
    return (struct db_value){.type = DB_UINT, .natural = value};
}

struct db_value db_real(double value)
{
    return (struct db_value){.type = isfinite(value) ? DB_REAL : DB_NULL, .real = value};
}

struct db_value db_cell(struct cell cell)
{
    return (struct db_value){
        .type = cell.text ? DB_TEXT : DB_NULL, .pointer = cell.text, .length = cell.length};
}

struct db_value db_text(const char *text)
{
    return db_cell((struct cell){text, text ? strlen(text) : 0});
}

struct db_value db_bytes(const void *bytes, size_t length)
{
    return (struct db_value){.type = bytes ? DB_BYTES : DB_NULL, .pointer = bytes, .length = length};
}

struct db_value db_time(int64_t instant)
{
    return (struct db_value){.type = instant == NEVER ? DB_NULL : DB_TIME, .integer = instant};
}

struct db_value db_id(uint64_t id)
{
    return (struct db_value){.type = id ? DB_UINT : DB_NULL, .natural = id};
}

struct db_value db_name(const char *table_or_column)
{
    return (struct db_value){.type = DB_NAME, .pointer = table_or_column};
}

struct db_value db_ids(id_list ids)
{
    return (struct db_value){.type = ids.count ? DB_IDS : DB_NULL, .pointer = ids.items, .length = ids.count};
}

struct db_value db_sql(struct sql part)
{
    return (struct db_value){.type = DB_SQL, .pointer = text_string(&part.text), .length = part.text.length};
}

struct db_value db_same(struct db_value value)
{
    return value;
}

PRINTF_LIKE(2, 3) static void add_short(struct text *out, const char *format, ...)
{
    enum { LONGEST = 40 };
    va_list values;
    va_start(values, format);
    out->length += (size_t)vsnprintf(text_reserve(out, LONGEST), LONGEST, format, values);
    va_end(values);
}

static void add_value(struct sql *sql, const struct db_value *value)
{
    struct text *out = &sql->text;
    switch (value->type) {
    case DB_NULL:
    case DB_END:
        text_add(out, "NULL");
        break;
    case DB_INT:
        add_short(out, "%" PRId64, value->integer);
        break;
    case DB_UINT:
        add_short(out, "%" PRIu64, value->natural);
        break;
    case DB_REAL: /* 17 digits and an exponent: read as this very double, not as a DECIMAL */
        add_short(out, "%.16e", value->real);
        break;
    case DB_TIME:
        add_short(out, "'%s'", clock_to_datetime(value->integer).text);
        break;
    case DB_TEXT:
        text_add(out, "'");
        out->length += mysql_real_escape_string(sql->db->mysql, text_reserve(out, 2 * value->length),
                                                value->pointer, value->length);
        text_add(out, "'");
        break;
    case DB_BYTES:
        text_add(out, "x'");
        out->length += mysql_hex_string(text_reserve(out, 2 * value->length), value->pointer, value->length);
        text_add(out, "'");
        break;
    case DB_NAME:
        text_add(out, "`");
        for (const char *c = value->pointer; *c; c++)
            text_add_bytes(out, *c == '`' ? "``" : c, *c == '`' ? 2 : 1);
        text_add(out, "`");
        break;
    case DB_IDS:
        for (size_t i = 0; i < value->length; i++)
            add_short(out, "%s%" PRIu64, i ? "," : "", ((const uint64_t *)value->pointer)[i]);
        break;
    case DB_SQL:
        text_add_bytes(out, value->pointer, value->length);
        break;
    }
}

struct sql sql_new(struct db *db, struct arena *arena)
{
    return (struct sql){.db = db, .text.arena = arena};
}

void sql_add_values(struct sql *sql, const char *format, const struct db_value *values)
{
    for (const char *mark; (mark = strchr(format, '?')); format = mark + 1) {
        assert(values->type != DB_END && "more ? than values");
        text_add_bytes(&sql->text, format, (size_t)(mark - format));
        add_value(sql, values++);
    }
    assert(values->type == DB_END && "more values than ?");
    text_add(&sql->text, format);
}

struct sql *sql_next_item(struct sql *sql)
{
    if (sql->text.length)
        text_add(&sql->text, ", ");
    return sql;
}

static enum cell_type type_of(const MYSQL_FIELD *field)
{
    switch (field->type) {
    case MYSQL_TYPE_TINY:
        return field->length == 1 ? CELL_BOOLEAN : CELL_INTEGER;
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
        return CELL_INTEGER;
    case MYSQL_TYPE_NEWDECIMAL:
        return field->decimals ? CELL_REAL : CELL_INTEGER;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
        return CELL_REAL;
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
        return CELL_TIME;
    default:
        return CELL_TEXT;
    }
}

static int copy_rows(struct db *db, MYSQL_RES *result, struct arena *arena, struct rows *rows)
{
    size_t width = mysql_num_fields(result);
    const MYSQL_FIELD *fields = mysql_fetch_fields(result);
    for (size_t i = 0; i < width; i++)
        LIST_ADD(arena, rows->columns,
                 (struct result_column){arena_strdup(arena, fields[i].name), type_of(&fields[i])});

    for (MYSQL_ROW values; (values = mysql_fetch_row(result));) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        struct cell *cells = arena_alloc(arena, width * sizeof *cells);
        for (size_t i = 0; i < width; i++)
            if (values[i])
                cells[i] = (struct cell){arena_copy(arena, values[i], lengths[i]), lengths[i]};
        LIST_ADD(arena, *rows, (struct row){cells});
    }
    return mysql_errno(db->mysql) ? server_error(db) : (int)rows->count;
}

static int send_statement(struct db *db, const char *statement, size_t length)
{
    if (!mysql_real_query(db->mysql, statement, length))
        return 0;
    if (!db->rewrite || mysql_errno(db->mysql) != ER_CANT_REOPEN_TABLE)
        return server_error(db);
    AUTO_ARENA struct arena arena = {0};
    struct text rewritten = {.arena = &arena};
    TRY(db->rewrite(db, statement, &rewritten));
    return mysql_real_query(db->mysql, rewritten.bytes, rewritten.length) ? server_error(db) : 0;
}

static int execute(struct db *db, const char *statement, size_t length, struct arena *arena,
                   struct rows *rows)
{
    if (rows)
        *rows = (struct rows){0};
    if (db->check_write && !db->in_transaction &&
        STARTS_WITH(statement, "INSERT", "UPDATE", "DELETE", "REPLACE"))
        TRY(db->check_write(db));
    TRY(send_statement(db, statement, length));
    if (mysql_field_count(db->mysql) == 0) {
        uint64_t changed = mysql_affected_rows(db->mysql);
        db->has_written |= changed > 0;
        return (int)MIN(changed, (uint64_t)INT_MAX);
    }

    MYSQL_RES *result = mysql_use_result(db->mysql);
    if (!result)
        return server_error(db);
    int r = rows ? copy_rows(db, result, arena, rows) : 0;
    mysql_free_result(result);
    return r;
}

int db_run(struct db *db, struct arena *arena, struct rows *rows, const char *format,
           const struct db_value *values)
{
    AUTO_ARENA struct arena scratch = {0};
    struct sql sql = sql_new(db, &scratch);
    sql_add_values(&sql, format, values);
    return execute(db, text_string(&sql.text), sql.text.length, arena, rows);
}

int db_run_int(struct db *db, int64_t *number, const char *format, const struct db_value *values)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_run(db, &arena, &rows, format, values));
    *number = rows.count ? row_int(rows.items, 0) : 0;
    return 0;
}

int db_run_ids(struct db *db, struct arena *arena, id_list *ids, const char *format,
               const struct db_value *values)
{
    struct rows rows;
    TRY(db_run(db, arena, &rows, format, values));
    FOR_EACH (row, rows)
        LIST_ADD(arena, *ids, row_uint(row, 0));
    return 0;
}

int db_run_json(struct db *db, json_t **array, const char *format, const struct db_value *values)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_run(db, &arena, &rows, format, values));
    *array = rows_json(&rows);
    return 0;
}

int db_run_scan(struct db *db, db_row_taker *take, void *context, const char *format,
                const struct db_value *values)
{
    AUTO_ARENA struct arena scratch = {0};
    struct sql sql = sql_new(db, &scratch);
    sql_add_values(&sql, format, values);
    TRY(send_statement(db, text_string(&sql.text), sql.text.length));
    MYSQL_RES *result = mysql_use_result(db->mysql);
    if (!result)
        return server_error(db);

    size_t width = mysql_num_fields(result);
    struct row row = {arena_alloc(&scratch, width * sizeof *row.cells)};
    for (MYSQL_ROW texts; (texts = mysql_fetch_row(result));) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        for (size_t i = 0; i < width; i++)
            row.cells[i] = (struct cell){texts[i], lengths[i]};
        take(context, &row);
    }
    int r = mysql_errno(db->mysql) ? server_error(db) : 0;
    mysql_free_result(result);
    return r;
}

int db_has_column(struct db *db, const char *table, const char *column)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    int r = db_query(db, &arena, &rows, "SELECT * FROM ? LIMIT 0", db_name(table));
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    FOR_EACH (known, rows.columns)
        if (strcasecmp(known->name, column) == 0)
            return 1;
    return 0;
}

int db_exec_verbatim(struct db *db, const char *statement)
{
    return execute(db, statement, strlen(statement), NULL, NULL);
}

int db_open_for_visitors(const struct connection *connection, struct db **db)
{
    enum { PATIENCE_SECONDS = 3, LONGEST_STATEMENT_SECONDS = 2 };
    int64_t is_mariadb;
    TRY(db_open(connection, PATIENCE_SECONDS, db));
    TRY(db_query_int(*db, &is_mariadb, "SELECT VERSION() LIKE '%MariaDB%'"));
    if (is_mariadb)
        TRY(db_exec(*db, "SET max_statement_time = ?", (int)LONGEST_STATEMENT_SECONDS));
    else
        TRY(db_exec(*db, "SET max_execution_time = ?", LONGEST_STATEMENT_SECONDS * SECOND));
    return db_exec(*db, "SET SESSION TRANSACTION READ ONLY");
}
