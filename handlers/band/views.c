#include "handlers/band/views.h"

#include "handlers/band/lineups.h"
#include "knowledge/registry.h"

static id_list members_of(struct arena *arena, const json_t *band)
{
    return ids_from_text(arena, json_string_value(json_object_get(band, "members")));
}

int band_list(struct db *db, uint64_t persona, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    int has_left = persona ? registry_has_left(db, &arena, persona) : 0;
    TRY(has_left);
    TRY(db_query_json(
        db, list,
        "SELECT * FROM (SELECT l.id, name, GROUP_CONCAT(a.persona ORDER BY a.persona) AS members, sittings, first_seen,"
        " last_seen, kills, wipes FROM hearsay_lineups l LEFT" JOIN_REGULARS " WHERE name IS NOT NULL"
        " GROUP BY l.id, name, sittings, first_seen, last_seen, kills, wipes) AS bands"
        " WHERE ? = 0 OR NOT ? AND FIND_IN_SET(?, members) ORDER BY id",
        persona, has_left, persona));
    size_t i;
    json_t *band;
    id_list everyone = {0};
    json_array_foreach (*list, i, band) {
        id_list members = members_of(&arena, band);
        FOR_EACH (member, members)
            LIST_ADD(&arena, everyone, *member);
    }
    struct map names;
    TRY(registry_names(db, &arena, everyone, &names));
    json_array_foreach (*list, i, band) {
        id_list members = members_of(&arena, band);
        json_t *living = json_array();
        FOR_EACH (member, members)
            if (map_get(&names, KEY(*member)))
                json_array_append_new(living, json_string(map_get(&names, KEY(*member))));
        json_object_set_new(band, "members", living);
    }
    return 0;
}

int band_show(struct db *db, const char *wanted, json_t **band)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_JSON json_t *bands = NULL;
    TRY(band_list(db, 0, &bands));
    int64_t wanted_id;
    bool is_id = text_to_integer(wanted, &wanted_id);
    const char *key = text_key(&arena, wanted);

    size_t i;
    json_t *candidate;
    json_array_foreach (bands, i, candidate) {
        int64_t id = json_integer_value(json_object_get(candidate, "id"));
        const char *name = text_key(&arena, json_string_value(json_object_get(candidate, "name")));
        if (is_id ? id != wanted_id
                  : !text_equal(name, key) && !text_equal(name, arena_printf(&arena, "the%s", key)))
            continue;
        json_t *deeds;
        TRY(db_query_json(
            db, &deeds,
            "SELECT happened_at, kind, text FROM hearsay_deeds WHERE lineup_id = ? ORDER BY happened_at, number",
            id));
        json_object_set_new(candidate, "deeds", deeds);
        *band = json_incref(candidate);
        return 0;
    }
    return errorf(-ESRCH, "there is no band '%s'; `hearsay band list` shows them", wanted);
}
