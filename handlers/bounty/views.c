#include "handlers/bounty/views.h"

#include "knowledge/world/world.h"

static int describe(const struct catalog *catalog, id_list ids, json_t **items)
{
    return db_query_json(
        catalog->db, items,
        "SELECT id, entry, creature, level, grade, place, state, copper, posted_at, first_killer, expires_at,"
        " collected_at, collected_by, paid FROM hearsay_bounties WHERE id IN (?) ORDER BY id",
        ids);
}

int bounty_list(struct db *db, bool all, struct view view, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = db, .describe = describe};
    return catalog_find_newest(
        catalog, view,
        all ? "hearsay_bounties FORCE INDEX (PRIMARY)"
            : "hearsay_bounties FORCE INDEX (one_open_bounty) WHERE open_entry IS NOT NULL");
}

int bounty_hunters(struct db *db, struct view view, json_t **list)
{
    return db_query_json(
        db, list,
        "SELECT COALESCE(c.name, top.name) AS name, bounties, paid, last_at FROM (SELECT * FROM hearsay_hunters FORCE INDEX (by_bounties)"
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

int bounty_history(struct db *db, const char *creature, struct catalog *catalog)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t entry;
    *catalog = (struct catalog){.db = db, .describe = describe};
    if (text_to_integer(creature, &entry))
        TRY(catalog_find_newest(catalog, WHOLE_VIEW, "hearsay_bounties WHERE entry = ?", entry));
    else
        TRY(catalog_find_newest(catalog, WHOLE_VIEW, "hearsay_bounties WHERE creature = ?",
                                text_plain(&arena, creature)));
    return catalog->keys.count ? 0 : errorf(-ESRCH, "there has been no bounty on '%s'", creature);
}
