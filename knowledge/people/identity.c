#include "knowledge/people/identity.h"

#include "knowledge/language/genders.h"
#include "knowledge/language/lines.h"
#include "knowledge/world/peoples.h"

#include <xxhash.h>

/* Rendezvous hashing: each key gets a score from the character, and the highest wins. So the order and
 * the wording of a table do not matter, and a new key moves only those whom it wins. */
static const struct trait *winner(const char *person, enum trait_kind kind)
{
    uint64_t seed = XXH64(person, strlen(person), kind), best_score = 0;
    const struct trait *best = NULL;
    const trait_list *table = traits_of_kind(kind);
    FOR_EACH (trait, *table) {
        uint64_t score = XXH64(trait->key, strlen(trait->key), seed);
        if (!best || score > best_score) {
            best = trait;
            best_score = score;
        }
    }
    return best;
}

struct identity identity_of(const struct character *who)
{
    AUTO_ARENA struct arena arena = {0};
    const char *person = arena_printf(&arena, "%u|%s|%d|%d", who->guid, text_fold(&arena, who->name),
                                      who->race, who->class_id);
    struct identity identity = {0};
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++)
        identity.traits[kind] = winner(person, kind);
    return identity;
}

int overrides_load(struct db *db, struct arena *arena, const id_list *personas, struct map *overrides)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT persona, trait, value FROM hearsay_trait_overrides WHERE ? OR persona IN (?)",
                 personas == NULL, personas ? *personas : (id_list){0}));
    *overrides = (struct map){0};
    FOR_EACH (row, rows)
        for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++)
            if (text_equal(row_text(row, 1), trait_kind_names[kind]))
                map_put(arena, overrides, PAIR_KEY(row_uint(row, 0), kind), row);
    return 0;
}

struct identity identity_with(const struct map *overrides, const struct character *who)
{
    struct identity identity = identity_of(who);
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        const struct row *row = map_get(overrides, PAIR_KEY(persona_of(who), kind));
        const struct trait *chosen = row ? trait_with_key(kind, row_text(row, 2)) : NULL;
        identity.overridden[kind] = chosen;
        if (chosen)
            identity.traits[kind] = chosen;
    }
    return identity;
}

int identity_load(struct db *db, struct arena *arena, const struct character *who, struct identity *identity)
{
    struct map overrides;
    uint64_t persona = persona_of(who);
    TRY(overrides_load(db, arena, &(id_list){&persona, 1, 1}, &overrides));
    *identity = identity_with(&overrides, who);
    return 0;
}

int override_set(struct db *db, uint64_t persona, enum trait_kind kind, const struct trait *trait)
{
    if (!trait)
        return db_exec(db, "DELETE FROM hearsay_trait_overrides WHERE persona = ? AND trait = ?", persona,
                       trait_kind_names[kind]);
    return db_exec(db, "REPLACE INTO hearsay_trait_overrides (persona, trait, value) VALUES (?, ?, ?)",
                   persona, trait_kind_names[kind], trait->key);
}

const char *identity_card(struct arena *arena, const struct character *who, struct identity identity)
{
    /* The game's names are one word. Another script's could be fifty. */
    const char *name = text_trim(text_plain(arena, who->name));
    return line_for(
        arena, "identity.card", (struct choice){0},
        SLOTS({"name", arena_copy(arena, name, strcspn(name, " "))},
              {"race", line_word_for(arena, race_name(who->race), who->name)},
              {"class", line_word_for(arena, class_name(who->class_id), who->name)},
              {"archetype", trait_card(arena, ARCHETYPE, identity.traits[ARCHETYPE], who->name)},
              {"voice", trait_card(arena, VOICE, identity.traits[VOICE], who->name)},
              {"temperament", trait_card(arena, TEMPERAMENT, identity.traits[TEMPERAMENT], who->name)},
              {"motivation", trait_card(arena, MOTIVATION, identity.traits[MOTIVATION], who->name)},
              {"habit", trait_card(arena, HABIT, identity.traits[HABIT], who->name)}));
}

json_t *gender_json(const char *name)
{
    return gender_of(name) == NO_CHARACTER ? json_null() : json_integer(gender_of(name));
}

json_t *identity_json(const struct character *who, struct identity identity)
{
    AUTO_ARENA struct arena arena = {0};
    json_t *keys = json_object(), *overridden = json_array();
    json_t *json = json_pack("{s:I, s:s, s:i, s:s, s:i}", "guid", (json_int_t)who->guid, "name",
                             text_plain(&arena, who->name), "race", who->race, "race_name",
                             race_name(who->race), "class", who->class_id);
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        json_object_set_new(json, trait_kind_names[kind],
                            json_string(trait_label(&arena, kind, identity.traits[kind], who->name)));
        json_object_set_new(keys, trait_kind_names[kind], json_string(identity.traits[kind]->key));
        if (identity.overridden[kind])
            json_array_append_new(overridden, json_string(trait_kind_names[kind]));
    }
    json_object_set_new(json, "gender", gender_json(who->name));
    json_object_set_new(json, "keys", keys);
    json_object_set_new(json, "overridden", overridden);
    json_object_set_new(json, "card", json_string(identity_card(&arena, who, identity)));
    return json;
}
