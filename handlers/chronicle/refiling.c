#include "handlers/chronicle/refiling.h"

#include "handlers/chronicle/webhook.h"

/* Their victims still died. */
static int unname_killers(struct batch *batch, id_list personas)
{
    int added = db_exec(
        batch->db,
        "INSERT INTO hearsay_chronicle_tallies (persona, sort, name, other, times, last_at)"
        " SELECT victim, 'death', ?, 0, deaths, latest FROM (SELECT persona AS victim, SUM(times) AS deaths, MAX(last_at) AS latest"
        " FROM hearsay_chronicle_tallies WHERE other IN (?) AND sort = 'death' GROUP BY persona) AS theirs"
        " ON DUPLICATE KEY UPDATE times = times + VALUES(times)",
        line_for(batch->arena, "chronicle.someone", (struct choice){0}, NO_SLOTS), personas);
    if (added <= 0)
        return added;
    return db_exec(batch->db, "DELETE FROM hearsay_chronicle_tallies WHERE other IN (?) AND sort = 'death'",
                   personas);
}

/* A condition on the cast `c` for as many of their oldest parts as there is room for, at so many rows each.
 * Returns 0 if they have none. The caller has to take those out from under the personas. */
static int next_parts(struct batch *batch, id_list personas, int rows_each, struct sql *parts)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT COUNT(*), MAX(happened_at) FROM (SELECT happened_at FROM hearsay_chronicle_cast"
                 " WHERE persona IN (?) ORDER BY persona, happened_at LIMIT ?) AS oldest",
                 personas, howmany(batch->room, rows_each)));
    batch->room -= row_int(rows.items, 0) * rows_each;
    *parts = sql_new(batch->db, batch->arena);
    sql_add(parts, "c.persona IN (?) AND c.happened_at <= ?", personas, row_text(rows.items, 1));
    return row_int(rows.items, 0) > 0;
}

static int drop_parts(struct batch *batch, struct sql parts)
{
    return db_exec(batch->db, "DELETE c FROM hearsay_chronicle_cast c WHERE ?", parts);
}

int erase_entries(struct batch *batch, uint64_t persona, const char *name)
{
    id_list personas = {&persona, 1, 1};
    TRY(unname_killers(batch, personas));
    TRY(webhook_erase(batch, name));
    struct sql parts;
    int has_parts = next_parts(batch, personas, 3, &parts);
    if (has_parts <= 0)
        return has_parts;
    TRY(db_exec(
        batch->db,
        "DELETE e FROM hearsay_chronicle_cast c STRAIGHT_JOIN hearsay_chronicle e USING (happened_at, mark)"
        " WHERE ? AND persona IN (doer_persona, object_persona)",
        parts));
    TRY(db_exec(
        batch->db,
        "DELETE others FROM hearsay_chronicle_cast c STRAIGHT_JOIN hearsay_chronicle_cast others USING (happened_at, mark)"
        " LEFT JOIN hearsay_chronicle e USING (happened_at, mark) WHERE ? AND e.kind IS NULL",
        parts));
    return drop_parts(batch, parts);
}

/* Files their entries under the persona `to`, or with 0 under ones that nobody can have. */
static int refile(struct batch *batch, id_list personas, uint64_t to)
{
    static const char *const columns[] = {"doer_persona", "object_persona"};
    struct sql parts;
    int has_parts = next_parts(batch, personas, 2, &parts);
    if (has_parts <= 0)
        return has_parts;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TRY(db_exec(
            batch->db,
            "UPDATE hearsay_chronicle_cast c STRAIGHT_JOIN hearsay_chronicle e USING (happened_at, mark)"
            " SET ? = COALESCE(?, persona - persona % 10000) WHERE ? AND ? = persona",
            db_name(columns[i]), db_id(to), parts, db_name(columns[i])));
    return to ? db_exec(batch->db, "UPDATE hearsay_chronicle_cast c SET persona = ? WHERE ?", to, parts)
              : drop_parts(batch, parts);
}

int disown_entries(struct batch *batch, id_list personas)
{
    TRY(unname_killers(batch, personas));
    return refile(batch, personas, 0);
}

int move_entries(struct batch *batch, uint64_t from, uint64_t to)
{
    return refile(batch, (id_list){&from, 1, 1}, to);
}
