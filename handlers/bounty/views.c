#include "handlers/bounty/views.h"

#define BOUNTIES                                                                                           \
    "SELECT id, entry, creature, level, grade, place, state, copper, posted_at, first_killer, expires_at," \
    " collected_at, collected_by, paid FROM hearsay_bounties"

int bounty_list(struct db *db, bool all, json_t **list)
{
    return db_query_json(db, list, BOUNTIES " WHERE ? OR open_entry IS NOT NULL ORDER BY id", all);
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
