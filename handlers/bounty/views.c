#include "handlers/bounty/views.h"

#include "knowledge/world/world.h"

#define BOUNTIES                                                                                           \
    "SELECT id, entry, creature, level, grade, place, state, copper, posted_at, first_killer, expires_at," \
    " collected_at, collected_by, paid FROM hearsay_bounties"

int bounty_list(struct db *db, bool all, struct view view, json_t **list)
{
    return db_query_json(
        db, list,
        "SELECT * FROM (" BOUNTIES
        " FORCE INDEX (?) WHERE ? OR open_entry IS NOT NULL ORDER BY id DESC LIMIT ? OFFSET ?) AS page ORDER BY id",
        db_name(all ? "PRIMARY" : "one_open_bounty"), all, view.limit, view.offset);
}

int bounty_hunters(struct db *db, struct view view, json_t **list)
{
    return db_query_json(
        db, list,
        "SELECT COALESCE(c.name, top.name) AS name, bounties, paid, last_at FROM (SELECT * FROM hearsay_hunters"
        " WHERE bounties >= COALESCE((SELECT bounties FROM hearsay_hunters ORDER BY bounties DESC LIMIT 1 OFFSET ?), 0)"
        " ORDER BY bounties DESC, last_at, persona LIMIT ? OFFSET ?) AS top"
        " LEFT JOIN hearsay_characters c USING (persona) ORDER BY bounties DESC, last_at, persona",
        MIN(view.limit, INT32_MAX) + view.offset, view.limit, view.offset);
}

struct sql bounties_open_to(struct db *db, struct arena *arena, const struct character *who, int64_t at)
{
    struct sql open = sql_new(db, arena);
    sql_add(&open,
            "hearsay_bounties FORCE INDEX (one_open_bounty) WHERE open_entry IS NOT NULL AND expires_at > ?"
            " AND COALESCE(closed_to, 0) & ? = 0",
            db_time(at), mask_of(who->race));
    return open;
}

int bounty_history(struct db *db, const char *creature, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t entry;
    if (text_to_integer(creature, &entry))
        TRY(db_query_json(db, list, BOUNTIES " WHERE entry = ? ORDER BY id", entry));
    else
        TRY(db_query_json(db, list, BOUNTIES " WHERE creature COLLATE utf8mb4_general_ci = ? ORDER BY id",
                          text_plain(&arena, creature)));
    return json_array_size(*list) ? 0 : errorf(-ESRCH, "there has been no bounty on '%s'", creature);
}
