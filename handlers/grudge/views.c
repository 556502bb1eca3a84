#include "handlers/grudge/views.h"

#include "handlers/grudge/ladder.h"

int grudge_list(struct db *db, uint64_t persona, json_t **list)
{
    TRY(db_query_json(db, list,
                      "SELECT k.name AS killer, v.name AS victim, kills, rung, avenged, first_at, last_at,"
                      " last_place FROM hearsay_grudges g JOIN hearsay_characters k ON k.persona = g.killer"
                      " JOIN hearsay_characters v ON v.persona = g.victim WHERE ? IN (0, g.killer, g.victim)"
                      " ORDER BY k.name, v.name, g.killer, g.victim",
                      persona));
    size_t i;
    json_t *grudge;
    json_array_foreach (*list, i, grudge) {
        int rung = (int)json_integer_value(json_object_get(grudge, "rung"));
        json_object_set_new(grudge, "rank", json_string(rung_name(rung)));
    }
    return 0;
}
