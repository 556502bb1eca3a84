#include "handlers/bounty/views.h"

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
    /* The index alone finds the hunters, so only their own rows are read. */
    return db_query_json(
        db, list,
        "SELECT MAX(IF(b.collected_at = top.last_at, collected_by, NULL)) AS name, bounties,"
        " CAST(SUM(paid) AS SIGNED) AS paid, last_at FROM (SELECT collector_guid, COUNT(*) AS bounties,"
        " MAX(collected_at) AS last_at FROM hearsay_bounties WHERE collector_guid IS NOT NULL"
        " GROUP BY collector_guid ORDER BY bounties DESC, last_at, collector_guid LIMIT ? OFFSET ?) AS top"
        " JOIN hearsay_bounties b USING (collector_guid) GROUP BY collector_guid, bounties, last_at"
        " ORDER BY bounties DESC, last_at, collector_guid",
        view.limit, view.offset);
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
