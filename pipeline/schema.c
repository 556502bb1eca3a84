#include "pipeline/schema.h"

#include "core/embedded.h"
#include "pipeline/control.h"
#include "pipeline/table_guard.h"

/* 0 for a file that is no migration. */
static int number_of(const struct embedded_file *file)
{
    static const char folder[] = "sql/";
    if (strncmp(file->path, folder, strlen(folder)) != 0)
        return 0;
    return (int)strtol(file->path + strlen(folder), NULL, 10);
}

int schema_latest(void)
{
    int latest = 0;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        latest = MAX(latest, number_of(file));
    return latest;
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

schema_table_list schema_tables(struct arena *arena)
{
    schema_table_list tables = {0};
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        char *rest = number_of(file) ? arena_strdup(arena, file->text) : NULL;
        for (char *line; (line = strsep(&rest, "\n"));) {
            if (strncmp(text_trim(line), "--", 2) == 0)
                continue;
            table_after(arena, &tables, line, "CREATE TABLE ");
            struct schema_table *view = table_after(arena, &tables, line, " VIEW ");
            if (view)
                view->was_a_view = true;
            struct schema_table *altered = table_after(arena, &tables, line, "ALTER TABLE ");
            if (altered)
                altered->is_altered = true;
        }
    }
    return tables;
}

int schema_version(struct db *db, int *version)
{
    int64_t stored = 0;
    int r = db_query_int(db, &stored, "SELECT value FROM hearsay_control WHERE name = 'schema'");
    *version = (int)stored;
    return r == -ENOENT ? 0 : r;
}

int schema_require(struct db *db)
{
    int version;
    TRY(schema_version(db, &version));
    if (version == 0)
        return errorf(-EPROTO, "this database has no hearsay tables yet; run `hearsay migrate`");
    if (version < schema_latest())
        return errorf(-EPROTO, "the schema is version %d and this hearsay needs %d; run `hearsay migrate`",
                      version, schema_latest());
    if (version > schema_latest())
        return errorf(-EPROTO,
                      "the schema is version %d, newer than this hearsay knows (%d); upgrade hearsay",
                      version, schema_latest());
    return 0;
}

/* A statement ends with a semicolon at the end of a line. */
static int apply(struct db *db, const struct embedded_file *file)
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
    return control_set(db, "schema", arena_printf(&arena, "%d", number_of(file)), now);
}

int schema_migrate(struct db *db, int last)
{
    int version;
    TRY(schema_version(db, &version));
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (number_of(file) > version && number_of(file) <= last)
            TRY(apply(db, file));
    return table_guard_record(db);
}
