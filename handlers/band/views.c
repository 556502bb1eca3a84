#include "handlers/band/views.h"

#include "handlers/band/lineups.h"
#include "knowledge/people/registry.h"

static id_list members_of(struct arena *arena, const json_t *band)
{
    return ids_from_text(arena, json_string_value(json_object_get(band, "members")));
}

static int describe(const struct catalog *catalog, id_list ids, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(db_query_json(
        catalog->db, list,
        "SELECT l.id, name, (SELECT GROUP_CONCAT(a.persona ORDER BY a.persona) FROM hearsay_attendance a WHERE " IS_REGULAR
        ") AS members,"
        " sittings, first_seen, last_seen, kills, wipes FROM hearsay_lineups l WHERE l.id IN (?) AND name IS NOT NULL ORDER BY l.id",
        ids));
    size_t i;
    json_t *band;
    id_list everyone = {0};
    json_array_foreach (*list, i, band) {
        id_list members = members_of(&arena, band);
        FOR_EACH (member, members)
            LIST_ADD(&arena, everyone, *member);
    }
    struct map names;
    TRY(registry_names(catalog->db, &arena, everyone, &names));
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

int band_roll(struct db *db, struct view view, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = db, .describe = describe};
    return catalog_find_newest(catalog, view, "hearsay_lineups FORCE INDEX (by_expiry) WHERE " IS_BAND);
}

int band_list(struct db *db, uint64_t persona, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_CATALOG struct catalog catalog = {.db = db, .describe = describe};
    int has_left = registry_has_left(db, &arena, persona);
    TRY(has_left);
    if (!has_left)
        TRY(catalog_find_newest(&catalog, WHOLE_VIEW,
                                "hearsay_lineups l" JOIN_REGULARS " WHERE a.persona = ? AND name IS NOT NULL",
                                persona));
    return catalog_whole(&catalog, list);
}

/* 0 if there is none. */
static int id_of_band_named(struct db *db, const char *wanted, int64_t *id)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows bands;
    TRY(db_query(db, &arena, &bands,
                 "SELECT id, name FROM hearsay_lineups WHERE name IS NOT NULL ORDER BY id DESC"));
    const char *key = text_key(&arena, wanted), *with_article = arena_printf(&arena, "the%s", key);
    *id = 0;
    FOR_EACH (band, bands) {
        const char *name = text_key(&arena, row_text(band, 1));
        if (text_equal(name, key) || text_equal(name, with_article))
            *id = row_int(band, 0);
    }
    return 0;
}

int band_show(struct db *db, const char *wanted, json_t **band)
{
    int64_t id;
    if (!text_to_integer(wanted, &id))
        TRY(id_of_band_named(db, wanted, &id));
    AUTO_JSON json_t *found = NULL, *deeds = NULL;
    TRY(describe(&(struct catalog){.db = db}, (id_list){&(uint64_t){(uint64_t)id}, 1, 1}, &found));
    if (!json_array_size(found))
        return errorf(-ESRCH, "there is no band '%s'; `hearsay band list` shows them", wanted);
    TRY(db_query_json(
        db, &deeds,
        "SELECT happened_at, kind, text FROM hearsay_deeds WHERE lineup_id = ? ORDER BY happened_at, number",
        id));
    *band = json_incref(json_array_get(found, 0));
    return json_object_set(*band, "deeds", deeds);
}
