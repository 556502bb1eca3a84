#include "handlers/grudge/views.h"

#include "handlers/grudge/ladder.h"

#define GRUDGES                                                                                      \
    "SELECT k.name AS killer, v.name AS victim, kills, rung, avenged, first_at, last_at, last_place" \
    " FROM hearsay_grudges g STRAIGHT_JOIN hearsay_characters k ON k.persona = g.killer"             \
    " STRAIGHT_JOIN hearsay_characters v ON v.persona = g.victim"

static int add_ranks(json_t *list)
{
    size_t i;
    json_t *grudge;
    json_array_foreach (list, i, grudge) {
        int rung = (int)json_integer_value(json_object_get(grudge, "rung"));
        json_object_set_new(grudge, "rank", json_string(rung_name(rung)));
    }
    return 0;
}

int grudge_list(struct db *db, uint64_t persona, json_t **list)
{
    TRY(db_query_json(
        db, list,
        GRUDGES " WHERE ? = 0 OR g.killer = ? OR g.victim = ? ORDER BY k.name, v.name, g.killer, g.victim",
        persona, persona, persona));
    return add_ranks(*list);
}

int grudge_ladder(struct db *db, struct view view, json_t **list)
{
    TRY(db_query_json(db, list,
                      GRUDGES " ORDER BY g.kills DESC, g.killer DESC, g.victim DESC LIMIT ? OFFSET ?",
                      view.limit, view.offset));
    return add_ranks(*list);
}
