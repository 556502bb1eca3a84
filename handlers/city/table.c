#include "handlers/city/table.h"

#include "core/db/bulk.h"
#include "core/string_list.h"

#include <float.h>
#include <xxhash.h>

enum encoding { AS_TEXT, AS_FLOAT, AS_DOUBLE, AS_HEX };

static enum encoding encoding_of(const struct table_column *column)
{
    static const char *const binary_types[] = {"binary",     "varbinary", "tinyblob", "blob",
                                               "mediumblob", "longblob",  "bit"};
    for (size_t i = 0; i < COUNT_OF(binary_types); i++)
        if (after_prefix(column->type, binary_types[i]))
            return AS_HEX;
    if (after_prefix(column->type, "float"))
        return AS_FLOAT;
    return after_prefix(column->type, "double") ? AS_DOUBLE : AS_TEXT;
}

/* MariaDB says "int(10) unsigned" where MySQL says "int unsigned". */
static const char *without_display_width(struct arena *arena, const char *type)
{
    const char *open = strchr(type, '('), *close = strchr(type, ')');
    if (!open || !close || open - type < 3 || !after_prefix(open - 3, "int("))
        return type;
    return arena_printf(arena, "%.*s%s", (int)(open - type), type, close + 1);
}

int table_describe(struct db *db, struct arena *arena, const char *name, struct table *table)
{
    *table = (struct table){.name = name};
    struct rows engine, columns;
    /* information_schema hides what we may not read, and a hidden table must not pass for an absent one. */
    int r = db_query(db, arena, &columns, "SELECT * FROM ? LIMIT 0", db_name(name));
    if (r == -EACCES)
        return errorf(r, "%s; hearsay needs SELECT on the whole world database", error_message());
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    TRY(db_query(
        db, arena, &engine,
        "SELECT ENGINE FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?"
        " AND TABLE_TYPE = 'BASE TABLE'",
        name));
    if (!engine.count)
        return 0;
    table->transactional = text_equal(row_text(engine.items, 0), "InnoDB");
    TRY(db_query(
        db, arena, &columns,
        "SELECT COLUMN_NAME, COLUMN_TYPE, COLUMN_KEY, GENERATION_EXPRESSION FROM information_schema.COLUMNS"
        " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
        name));
    FOR_EACH (row, columns)
        if (!row->cells[3].length)
            LIST_ADD(arena, table->columns,
                     (struct table_column){row_text(row, 0), without_display_width(arena, row_text(row, 1)),
                                           text_equal(row_text(row, 2), "PRI")});
    return 0;
}

static struct sql read_exactly(struct db *db, struct arena *arena, const struct table_column *column)
{
    struct sql value = sql_new(db, arena);
    struct db_value name = db_name(column->name);
    switch (encoding_of(column)) {
    case AS_FLOAT:
        /* A FLOAT is printed with 6 digits, but as a DOUBLE with all that it needs. MariaDB reads "-0" as 0,
         * so a negative zero travels as a negative number too small for a FLOAT. */
        sql_add(&value, "IF(? = 0 AND ATAN2(?, -1) < 0, -1e-300, ? * 1e0)", name, name, name);
        break;
    case AS_HEX:
        sql_add(&value, "HEX(?)", name);
        break;
    case AS_DOUBLE:
    case AS_TEXT:
        sql_add(&value, "?", name);
        break;
    }
    return value;
}

static void write_exactly(struct sql *sql, const struct table_column *column, struct cell cell)
{
    sql_add(sql, encoding_of(column) == AS_HEX ? "UNHEX(?)" : "?", db_cell(cell));
}

int table_read(struct db *db, struct arena *arena, struct table *table, struct sql condition)
{
    struct sql list = sql_new(db, arena);
    FOR_EACH (column, table->columns)
        sql_add_item(&list, "?", read_exactly(db, arena, column));
    struct rows rows;
    TRY(db_query(db, arena, &rows, "SELECT ? FROM ? WHERE ?", list, db_name(table->name), condition));
    FOR_EACH (row, rows)
        LIST_ADD(arena, table->rows, *row);
    return 0;
}

int table_insert(struct db *db, struct arena *arena, const struct table *table)
{
    struct sql names = sql_new(db, arena), start = sql_new(db, arena);
    FOR_EACH (column, table->columns)
        sql_add_item(&names, "?", db_name(column->name));
    sql_add(&start, "INSERT INTO ? (?) VALUES ", db_name(table->name), names);

    struct bulk rows = bulk_after(start);
    FOR_EACH (row, table->rows) {
        AUTO_ARENA struct arena scratch = {0};
        struct sql values = sql_new(db, &scratch);
        for (size_t i = 0; i < table->columns.count; i++)
            write_exactly(sql_next_item(&values), &table->columns.items[i], row->cells[i]);
        bulk_add(&rows, values);
    }
    int r = bulk_finish(&rows);
    return r < 0 ? errorf(r, "%s: %s", table->name, error_message()) : 0;
}

/* By every column, so that a write of somebody else's since the read is noticed. A key is compared as it is,
 * for its index; other text as bytes, since a collation takes "a" for "A". */
static struct sql is_this_row(struct db *db, struct arena *arena, const struct table *table,
                              const struct row *row)
{
    struct sql condition = sql_new(db, arena);
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        bool as_bytes = !column->primary && encoding_of(column) == AS_TEXT;
        sql_add(&condition, i ? " AND " : "");
        sql_add(&condition, as_bytes ? "CAST(CONVERT(? USING utf8mb4) AS BINARY) <=> ?" : "? <=> ?",
                read_exactly(db, arena, column), db_cell(row->cells[i]));
    }
    return condition;
}

int table_overwrite(struct db *db, const struct table *table, const struct row *now, const struct row *then)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql values = sql_new(db, &arena), condition = is_this_row(db, &arena, table, now);
    for (size_t i = 0; then && i < table->columns.count; i++) {
        sql_add_item(&values, "? = ", db_name(table->columns.items[i].name));
        write_exactly(&values, &table->columns.items[i], then->cells[i]);
    }
    int r = then ? db_exec(db, "UPDATE ? SET ? WHERE ? LIMIT 1", db_name(table->name), values, condition)
                 : db_exec(db, "DELETE FROM ? WHERE ? LIMIT 1", db_name(table->name), condition);
    if (r == 0)
        return errorf(-EAGAIN, "a row of %s has changed meanwhile; try again", table->name);
    return r < 0 ? errorf(r, "%s: %s", table->name, error_message()) : 0;
}

int table_find_column(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (strcasecmp(table->columns.items[i].name, name) == 0)
            return (int)i;
    return -1;
}

int table_require_column(const struct table *table, const char *name)
{
    int column = table_find_column(table, name);
    return column >= 0 ? column : errorf(-EPROTO, "the table %s has no column %s", table->name, name);
}

struct table table_like(const struct table *table)
{
    return (struct table){
        .name = table->name, .columns = table->columns, .transactional = table->transactional};
}

/* Two servers may print one number in two ways. */
static struct cell comparable(const struct table_column *column, struct cell cell, double *number)
{
    enum encoding encoding = encoding_of(column);
    if (!cell.text || (encoding != AS_FLOAT && encoding != AS_DOUBLE))
        return cell;
    *number = encoding == AS_FLOAT ? (float)strtod(cell.text, NULL) : strtod(cell.text, NULL);
    return (struct cell){(const char *)number, sizeof *number};
}

json_t *cell_json(struct arena *arena, const struct table_column *column, struct cell cell)
{
    if (!cell.text)
        return json_null();
    if (encoding_of(column) == AS_FLOAT) {
        float value = (float)strtod(cell.text, NULL);
        for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
            const char *shorter = arena_printf(arena, "%.*g", digits, value);
            if (strtof(shorter, NULL) == value)
                return json_string(shorter);
        }
    }
    json_t *whole = json_stringn(cell.text, cell.length);
    return whole ? whole : json_string(text_plain(arena, cell.text));
}

bool cells_equal(const struct table_column *column, struct cell a, struct cell b)
{
    double numbers[2];
    a = comparable(column, a, &numbers[0]);
    b = comparable(column, b, &numbers[1]);
    if (!a.text || !b.text)
        return a.text == b.text;
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

struct map_key row_fingerprint(const struct table *table, const struct row *row, bool key_only)
{
    bool has_key = false;
    FOR_EACH (column, table->columns)
        has_key |= column->primary;

    struct map_key print = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        if (key_only && has_key && !table->columns.items[i].primary)
            continue;
        double number;
        struct cell cell = comparable(&table->columns.items[i], row->cells[i], &number);
        XXH128_hash_t hash = XXH3_128bits_withSeed(cell.text, cell.length, print.first + (cell.text != NULL));
        print = PAIR_KEY(hash.low64, hash.high64 ^ print.second);
    }
    return print;
}
