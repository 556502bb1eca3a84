#include "sidecar/reports/cast.h"

#include "handlers/band/views.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "knowledge/world/peoples.h"

int character_card(struct db *db, const char *name, json_t **card)
{
    AUTO_ARENA struct arena arena = {0};
    struct character who;
    struct map overrides;
    AUTO_JSON json_t *bands = NULL;
    TRY(character_named(db, &arena, name, &who));
    uint64_t persona = persona_of(&who);
    TRY(overrides_load(db, &arena, &(id_list){&persona, 1, 1}, &overrides));
    TRY(band_list(db, persona, &bands));

    *card = identity_json(&who, identity_with(&overrides, &who));
    json_t *band_names = json_array();
    for (size_t i = 0; i < json_array_size(bands); i++)
        json_array_append(band_names, json_object_get(json_array_get(bands, i), "name"));
    return json_object_update_new(
        *card, json_pack("{s:o, s:i, s:b}", "bands", band_names, "level", who.level, "bot", who.bot));
}

int characters_search(struct db *db, const char *text, struct view view, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    const char *wanted = text_trim(text_plain(&arena, text));
    id_list gone;
    TRY(characters_gone(db, &arena, &gone));
    TRY(db_query_json(db, list,
                      "SELECT guid, name, race, class, level, bot, archetype FROM hearsay_characters c"
                      " WHERE INSTR(LOWER(name), LOWER(?)) > 0 AND persona NOT IN (?)"
                      " ORDER BY INSTR(LOWER(name), LOWER(?)) > 1, bot, name, guid LIMIT ? OFFSET ?",
                      wanted, gone, wanted, view.limit, view.offset));
    size_t i;
    json_t *found;
    json_array_foreach (*list, i, found) {
        int race = (int)json_integer_value(json_object_get(found, "race"));
        json_object_set_new(found, "race_name", json_string(race_name(race)));
        const struct trait *trait =
            trait_with_key(ARCHETYPE, json_string_value(json_object_get(found, "archetype")));
        if (trait)
            json_object_set_new(found, "archetype", json_string(trait->label));
    }
    return 0;
}
