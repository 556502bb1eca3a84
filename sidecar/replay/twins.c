#include "sidecar/replay/twins.h"

#include "pipeline/schema.h"

#include <ctype.h>

struct mention {
    const char *table, *at;
    bool is_nested; /* in parentheses */
};

typedef LIST_OF(struct mention) mention_list;

/* db.c writes a quote inside a value as \'. */
static const char *end_of_value(const char *at)
{
    for (at++; *at && *at != '\''; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at + 1 : at;
}

static mention_list mentions_in(struct arena *arena, const char *statement)
{
    mention_list mentions = {0};
    schema_table_list tables = schema_tables();
    int depth = 0;
    for (const char *at = statement; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        FOR_EACH (table, tables)
            if (strlen(table->name) == length && strncmp(at, table->name, length) == 0 && at[length] != '.')
                LIST_ADD(arena, mentions, (struct mention){table->name, at, depth > 0});
        depth += (*at == '(') - (*at == ')');
        at = *at == '\'' ? end_of_value(at) : at + MAX(length, (size_t)1);
    }
    return mentions;
}

/* 0 for the mention that keeps the table: the first outside parentheses, which is what a write changes, or
 * else the first of all. */
static int twin_for(mention_list mentions, const struct mention *mention)
{
    const struct mention *keeper = NULL;
    FOR_EACH (other, mentions)
        if (other->table == mention->table && (!keeper || (keeper->is_nested && !other->is_nested)))
            keeper = other;
    int twin = 0;
    FOR_EACH (other, mentions)
        twin += other->table == mention->table && other != keeper && other <= mention;
    return mention == keeper ? 0 : twin;
}

int twins_stand_in(struct db *db, const char *statement, struct text *rewritten)
{
    mention_list mentions = mentions_in(rewritten->arena, statement);
    FOR_EACH (mention, mentions) {
        int twin = twin_for(mentions, mention);
        if (!twin)
            continue;
        const char *name = arena_printf(rewritten->arena, "%s_twin%d", mention->table, twin);
        TRY(db_exec(db, "CREATE TEMPORARY TABLE IF NOT EXISTS ? LIKE ?", db_name(name),
                    db_name(mention->table)));
        TRY(db_exec(db, "DELETE FROM ?", db_name(name)));
        TRY(db_exec(db, "INSERT INTO ? SELECT * FROM ?", db_name(name), db_name(mention->table)));
        text_add_bytes(rewritten, statement, (size_t)(mention->at - statement));
        text_add(rewritten, name);
        statement = mention->at + strlen(mention->table);
    }
    text_add(rewritten, statement);
    return 0;
}
