#include "handlers/city/mend.h"

#include "core/db/privileges.h"

int mends_require_transactions(mend_list mends)
{
    FOR_EACH (mend, mends)
        if ((mend->added.rows.count || mend->overwrites.count) && !mend->added.transactional)
            return errorf(-EPROTO,
                          "%s is not an InnoDB table, so a restore could stop halfway; convert it with "
                          "ALTER TABLE %s ENGINE = InnoDB",
                          mend->added.name, mend->added.name);
    return 0;
}

/* As in a GRANT; empty if the table is not written. */
static const char *privileges_for(struct arena *arena, const struct mend *mend)
{
    bool updates = false, deletes = false;
    FOR_EACH (overwrite, mend->overwrites)
        *(overwrite->then ? &updates : &deletes) = true;
    const char *list = arena_printf(arena, "%s%s%s", mend->added.rows.count ? ", INSERT" : "",
                                    updates ? ", UPDATE" : "", deletes ? ", DELETE" : "");
    return list + strspn(list, ", ");
}

int mends_require_grants(struct db *world, struct arena *arena, mend_list mends)
{
    enum { ROOM_IN_AN_ERROR = 850 };
    struct text grants = {.arena = arena};
    FOR_EACH (mend, mends) {
        const char *privileges = privileges_for(arena, mend), *grant;
        int r = *privileges ? privileges_try(world, mend->added.name, privileges) : 0;
        if (r != -EACCES) {
            TRY(r);
            continue;
        }
        TRY(privileges_grant(world, arena, mend->added.name, privileges, &grant));
        if (grants.length + strlen(grant) > ROOM_IN_AN_ERROR) {
            text_add(&grants, " -- then try again, which names the rest");
            break;
        }
        text_addf(&grants, " %s", grant);
    }
    return grants.length ? errorf(-EACCES,
                                  "nothing was restored: the database user lacks grants; as the database's "
                                  "root, run:%s",
                                  grants.bytes)
                         : 0;
}

int mends_apply(struct db *world, struct arena *arena, mend_list mends)
{
    FOR_EACH (mend, mends) {
        FOR_EACH (overwrite, mend->overwrites)
            TRY(table_overwrite(world, &mend->added, overwrite->now, overwrite->then));
        TRY(table_insert(world, arena, &mend->added));
    }
    return 0;
}

static json_t *describe(struct arena *arena, const struct table *table, const struct overwrite *overwrite)
{
    json_t *key = json_object(), *now = json_object(), *then = overwrite->then ? json_object() : json_null();
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        struct cell cell = overwrite->now->cells[i];
        if (column->primary) {
            json_object_set_new(key, column->name, cell_json(arena, column, cell));
        } else if (!overwrite->then) {
            json_object_set_new(now, column->name, cell_json(arena, column, cell));
        } else if (!cells_equal(column, cell, overwrite->then->cells[i])) {
            json_object_set_new(now, column->name, cell_json(arena, column, cell));
            json_object_set_new(then, column->name, cell_json(arena, column, overwrite->then->cells[i]));
        }
    }
    return json_pack("{s:I, s:I, s:s, s:o, s:o, s:o}", "guid", (json_int_t)overwrite->spawn.guid, "entry",
                     (json_int_t)overwrite->spawn.entry, "table", table->name, "key", key, "now", now, "then",
                     then);
}

json_t *mends_overwrites(struct arena *arena, mend_list mends)
{
    json_t *list = json_array();
    FOR_EACH (mend, mends)
        FOR_EACH (overwrite, mend->overwrites)
            json_array_append_new(list, describe(arena, &mend->added, overwrite));
    return list;
}
