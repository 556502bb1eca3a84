/* The database. A call is the SQL and its values:
 *
 *     TRY(db_query(db, arena, &rows, "SELECT name FROM t WHERE id IN (?) AND at > ?", ids, db_time(t)));
 *
 * Each ? takes one value, and db.c is the one place where values become SQL. A type that is not listed
 * in DB_VALUE does not compile. Nothing is prepared on the server, whose limit is shared with the game. */
#pragma once

#include "core/db/connection.h"
#include "core/db/rows.h"
#include "core/error.h"
#include "core/ids.h"
#include "core/text.h"

struct db;

#define AUTO_DB __attribute__((cleanup(db_close)))

/* The session is UTC, strict and READ COMMITTED. It never reconnects by itself, since that would lose
 * the leader's lock without a word. With `patience` above 0, a server that is silent for that many
 * seconds counts as gone. */
MUST_CHECK int db_open(const struct connection *connection, unsigned patience, struct db **db);
/* For reading only, with 2 s for each statement. */
MUST_CHECK int db_open_for_visitors(const struct connection *connection, struct db **db);
void db_close(struct db **db);

/* `check` runs before each write outside a transaction, and before the commit of one that has written. If it
 * fails, so does the write or the commit. */
void db_check_writes(struct db *db, int (*check)(struct db *db));

/* For when MySQL refuses a statement that names a temporary table twice: `rewrite` gives one to run instead.
 */
typedef int db_rewriter(struct db *db, const char *statement, struct text *rewritten);
void db_on_reopening(struct db *db, db_rewriter *rewrite);

MUST_CHECK int db_begin(struct db *db);

/* A transaction whose reads all see the same moment. */
MUST_CHECK int db_begin_consistent(struct db *db);

/* Commits if `outcome` is a success, and rolls back otherwise. Returns the outcome or the commit's error. */
MUST_CHECK int db_end(struct db *db, int outcome);
void db_rollback(struct db *db);

struct db_value {
    enum {
        DB_NULL,
        DB_INT,
        DB_UINT,
        DB_REAL,
        DB_TEXT,
        DB_BYTES,
        DB_TIME,
        DB_NAME,
        DB_IDS,
        DB_SQL,
        DB_END
    } type;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        const void *pointer;
    };
    size_t length;
};

/* Part of a statement, for one that is built in steps. It can be the value of a ? in another. */
struct sql {
    struct db *db;
    struct text text;
};

struct sql sql_new(struct db *db, struct arena *arena);

struct db_value db_int(int64_t value);
struct db_value db_uint(uint64_t value);
struct db_value db_real(double value);
struct db_value db_text(const char *text); /* NULL is NULL */
struct db_value db_cell(struct cell cell); /* text that may hold a NUL */
struct db_value db_bytes(const void *bytes, size_t length);
struct db_value db_time(int64_t instant); /* NEVER is NULL */
struct db_value db_id(uint64_t id);       /* 0 is NULL */
struct db_value db_name(const char *table_or_column);
struct db_value db_ids(id_list ids); /* for IN (?); an empty list matches nothing */
struct db_value db_sql(struct sql part);
struct db_value db_same(struct db_value value);

// clang-format off
#define DB_VALUE(x) _Generic((x),                                                                   \
    bool: db_int, int: db_int, long: db_int, long long: db_int,                                     \
    unsigned: db_uint, unsigned long: db_uint, unsigned long long: db_uint, double: db_real,        \
    char *: db_text, const char *: db_text, id_list: db_ids, struct sql: db_sql,                    \
    struct db_value: db_same)(x)

/* Wraps up to 32 arguments in DB_VALUE: each rescan by DB_SCAN reaches one more. */
#define DB_VALUES(...) ((const struct db_value[]){__VA_OPT__(DB_SCAN(DB_EACH(__VA_ARGS__))) {.type = DB_END}})
#define DB_EACH(x, ...) DB_VALUE(x), __VA_OPT__(DB_EACH_AGAIN DB_PARENS (__VA_ARGS__))
#define DB_EACH_AGAIN() DB_EACH
#define DB_PARENS ()
#define DB_SCAN(...) DB_SCAN16(DB_SCAN16(__VA_ARGS__))
#define DB_SCAN16(...) DB_SCAN4(DB_SCAN4(DB_SCAN4(DB_SCAN4(__VA_ARGS__))))
#define DB_SCAN4(...) DB_SCAN1(DB_SCAN1(DB_SCAN1(DB_SCAN1(__VA_ARGS__))))
#define DB_SCAN1(...) __VA_ARGS__
// clang-format on

/* Returns the number of rows changed. */
#define db_exec(db, format, ...) db_run(db, NULL, NULL, format, DB_VALUES(__VA_ARGS__))

/* The rows are copied into the arena. Returns their number. */
#define db_query(db, arena, rows, format, ...) db_run(db, arena, rows, format, DB_VALUES(__VA_ARGS__))

/* The first cell as a number. NULL and no row give 0. */
#define db_query_int(db, number, format, ...) db_run_int(db, number, format, DB_VALUES(__VA_ARGS__))

/* Adds each row's first cell to the list. */
#define db_query_ids(db, arena, ids, format, ...) db_run_ids(db, arena, ids, format, DB_VALUES(__VA_ARGS__))

/* The rows as a new JSON array: see rows_json. */
#define db_query_json(db, array, format, ...) db_run_json(db, array, format, DB_VALUES(__VA_ARGS__))

/* For results too large to copy: `take` sees each row in turn, and may not use the connection. */
typedef void db_row_taker(void *context, const struct row *row);
#define db_scan(db, take, context, format, ...) db_run_scan(db, take, context, format, DB_VALUES(__VA_ARGS__))

#define sql_add(sql, format, ...) sql_add_values(sql, format, DB_VALUES(__VA_ARGS__))

/* Like sql_add, after a comma unless this is the first item. */
#define sql_add_item(sql, format, ...) sql_add_values(sql_next_item(sql), format, DB_VALUES(__VA_ARGS__))

MUST_CHECK int db_run(struct db *db, struct arena *arena, struct rows *rows, const char *format,
                      const struct db_value *values);
MUST_CHECK int db_run_int(struct db *db, int64_t *number, const char *format, const struct db_value *values);
MUST_CHECK int db_run_ids(struct db *db, struct arena *arena, id_list *ids, const char *format,
                          const struct db_value *values);
MUST_CHECK int db_run_json(struct db *db, json_t **array, const char *format, const struct db_value *values);
MUST_CHECK int db_run_scan(struct db *db, db_row_taker *take, void *context, const char *format,
                           const struct db_value *values);
void sql_add_values(struct sql *sql, const char *format, const struct db_value *values);
struct sql *sql_next_item(struct sql *sql);

/* A statement with no values, in which a ? is only a question mark. */
MUST_CHECK int db_exec_verbatim(struct db *db, const char *statement);

/* 1 or 0. A missing table has no columns. */
MUST_CHECK int db_has_column(struct db *db, const char *table, const char *column);
