#include "pipeline/schema.h"

#include "core/embedded.h"
#include "pipeline/control.h"
#include "pipeline/handler.h"
#include "pipeline/table_guard.h"
#include <pthread.h>

#define SHARED_LINE "schema"
enum { LAST_WITH_A_VIEW = 10 };
#define FOR_EACH_MIGRATION(file) FOR_EACH_EMBEDDED (file, "@(sql|*/migrations|*/*/migrations)/*.sql")

static int number_of(const struct embedded_file *file)
{
    return (int)strtol(strrchr(file->path, '/') + 1, NULL, 10);
}

/* The row of hearsay_control that has the number of the last migration applied. */
struct line {
    const char *name;
    int latest, applied;
    LIST_OF(const struct embedded_file *) files;
};

typedef LIST_OF(struct line) line_list;

static const char *line_of(struct arena *arena, const struct embedded_file *file)
{
    const char *end = strstr(file->path, "/migrations/");
    return end ? arena_printf(arena, SHARED_LINE ".%s",
                              basename(arena_copy(arena, file->path, (size_t)(end - file->path))))
               : SHARED_LINE;
}

/* The shared line comes first, since the others may build on it. */
static line_list all_lines(struct arena *arena)
{
    line_list lines = {0};
    LIST_ADD(arena, lines, (struct line){SHARED_LINE});
    FOR_EACH_MIGRATION (file) {
        const char *name = line_of(arena, file);
        if (!text_equal(name, SHARED_LINE) && !text_equal(name, LIST_LAST(lines).name))
            LIST_ADD(arena, lines, (struct line){name});
        struct line *line = text_equal(name, SHARED_LINE) ? lines.items : &LIST_LAST(lines);
        line->latest = number_of(file);
        LIST_ADD(arena, line->files, file);
    }
    return lines;
}

/* Without the shared line's row no other counts, so that deleting it has every migration run again. */
static int load_lines(struct db *db, struct arena *arena, line_list *lines)
{
    struct rows rows = {0};
    *lines = all_lines(arena);
    int r = db_query(db, arena, &rows,
                     "SELECT name, value FROM hearsay_control WHERE name LIKE '" SHARED_LINE "%'");
    FOR_EACH (line, *lines)
        FOR_EACH (row, rows)
            if (text_equal(row_text(row, 0), line->name) && (line == lines->items || lines->items->applied))
                line->applied = (int)row_int(row, 1);
    return r == -ENOENT ? 0 : r;
}

int schema_latest(void)
{
    AUTO_ARENA struct arena arena = {0};
    return all_lines(&arena).items->latest;
}

/* The table that the line names after `words`, or NULL. It is added when first met. */
static struct schema_table *table_after(struct arena *arena, schema_table_list *tables, const char *line,
                                        const char *words)
{
    const char *found = strstr(line, words), *name = found ? strstr(found, "hearsay_") : NULL;
    if (!name)
        return NULL;
    name = arena_copy(arena, name, strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_"));
    FOR_EACH (table, *tables)
        if (text_equal(table->name, name))
            return table;
    LIST_ADD(arena, *tables, (struct schema_table){.name = name});
    return &LIST_LAST(*tables);
}

static schema_table_list known_tables;

static void read_tables(void)
{
    static struct arena forever;
    AUTO_ARENA struct arena scratch = {0};
    line_list lines = all_lines(&scratch);
    FOR_EACH (each, lines) {
        FOR_EACH (file, each->files) {
            char *rest = arena_strdup(&scratch, (*file)->text);
            for (char *line; (line = strsep(&rest, "\n"));) {
                if (strncmp(text_trim(line), "--", 2) == 0)
                    continue;
                struct schema_table *created = table_after(&forever, &known_tables, line, "CREATE TABLE ");
                if (created)
                    created->is_from_after_views = each != lines.items || number_of(*file) > LAST_WITH_A_VIEW;
                struct schema_table *view = table_after(&forever, &known_tables, line, " VIEW ");
                if (view)
                    view->was_a_view = true;
                struct schema_table *altered = table_after(&forever, &known_tables, line, "ALTER TABLE ");
                if (altered)
                    altered->is_altered = true;
            }
        }
    }
    FOR_EACH_HANDLER (handler, built_in_handlers())
        for (char *rest = arena_strdup(&scratch, (*handler)->tables ? (*handler)->tables : ""); rest;) {
            const char *name = strsep(&rest, " ");
            FOR_EACH (table, known_tables)
                table->owner = text_equal(table->name, name) ? (*handler)->name : table->owner;
        }
}

schema_table_list schema_tables(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_tables);
    return known_tables;
}

int schema_version(struct db *db, int *version)
{
    int64_t stored = 0;
    int r = db_query_int(db, &stored, "SELECT value FROM hearsay_control WHERE name = 'schema'");
    *version = (int)stored;
    return r == -ENOENT ? 0 : r;
}

int schema_is_behind(struct db *db)
{
    AUTO_ARENA struct arena arena = {0};
    line_list lines;
    TRY(load_lines(db, &arena, &lines));
    bool is_behind = false;
    FOR_EACH (line, lines) {
        if (line->applied > line->latest)
            return errorf(-EPROTO,
                          "the %s is version %d, newer than this hearsay knows (%d); upgrade hearsay",
                          line->name, line->applied, line->latest);
        if (line->applied < line->latest && !is_behind)
            error_set("the %s is version %d and this hearsay needs %d; run `hearsay migrate`", line->name,
                      line->applied, line->latest);
        is_behind |= line->applied < line->latest;
    }
    return lines.items->applied ? is_behind
                                : errorf(1, "this database has no hearsay tables yet; run `hearsay migrate`");
}

int schema_require(struct db *db)
{
    int is_behind = schema_is_behind(db);
    return is_behind > 0 ? -EPROTO : is_behind;
}

/* A statement ends with a semicolon at the end of a line. */
static int apply(struct db *db, const struct line *line, const struct embedded_file *file)
{
    AUTO_ARENA struct arena arena = {0};
    for (const char *rest = file->text, *end; (end = strstr(rest, ";\n")); rest = end + 2) {
        int r = db_exec_verbatim(db, arena_copy(&arena, rest, (size_t)(end - rest)));
        if (r < 0 && r != -EEXIST)
            return errorf(r, "%s: %s", file->path, error_message());
    }

    int64_t now;
    TRY(control_now(db, &now));
    TRY(control_beat(db, now));
    return control_set(db, line->name, arena_printf(&arena, "%d", number_of(file)), now);
}

/* Restoring a dump from before some tables were added leaves those in place, with rows of a time that is no
 * more. They would go to whoever gets the same guids next. The version alone would not show such a dump,
 * since an admin may set that back to have migrations run again. */
static int drop_leftovers(struct db *db)
{
    int64_t is_an_old_dump;
    TRY(db_query_int(db, &is_an_old_dump,
                     "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()"
                     " AND TABLE_NAME = 'hearsay_feed' AND TABLE_TYPE = 'VIEW'"));
    schema_table_list tables = is_an_old_dump ? schema_tables() : (schema_table_list){0};
    FOR_EACH (table, tables) {
        int r = table->is_from_after_views && !table->was_a_view
                    ? db_exec(db, "DELETE FROM ?", db_name(table->name))
                    : 0;
        if (r < 0 && r != -ENOENT)
            return r;
    }
    return 0;
}

int schema_migrate(struct db *db, int last)
{
    AUTO_ARENA struct arena arena = {0};
    line_list lines;
    TRY(load_lines(db, &arena, &lines));
    if (lines.items->applied && lines.items->applied <= LAST_WITH_A_VIEW)
        TRY(drop_leftovers(db));
    bool is_whole = last >= lines.items->latest;
    FOR_EACH (line, lines)
        FOR_EACH (file, line->files)
            if (number_of(*file) > line->applied &&
                (is_whole || (line == lines.items && number_of(*file) <= last)))
                TRY(apply(db, line, *file));
    return table_guard_record(db);
}
