#include "handlers/roster/commands.h"

#include "knowledge/helpers/enrol.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "knowledge/world/peoples.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"

#include <inttypes.h>
#include <stdio.h>

static int print_card(const struct invocation *call, json_t *card)
{
    struct arena *arena = call->arena;
    if (call->json) {
        print_json(card);
        return 0;
    }

    printf("%s, %s %s (guid %" PRId64 ")\n", member_words(arena, card, "name", AS_IS),
           race_name((int)member_number(card, "race")), class_name((int)member_number(card, "class")),
           member_number(card, "guid"));
    for (size_t kind = 0; kind < TRAIT_KINDS; kind++)
        printf("  %-12s %s\n", trait_kind_names[kind],
               member_words(arena, card, trait_kind_names[kind], AS_IS));
    const char *key;
    json_t *value;
    json_object_foreach (card, key, value)
        if (json_array_size(value))
            printf("  %-12s %s\n", key, member_words(arena, card, key, AS_IS));
    printf("  %-12s %s\n", "card", member_words(arena, card, "card", AS_IS));
    return 0;
}

static int compute(struct invocation *call)
{
    int64_t guid;
    struct character who = {.name = call->arguments[1]};
    TRY(cli_number("GUID", call->arguments[0], &guid));
    if (guid > UINT32_MAX)
        return errorf(-EINVAL, "a guid is at most %" PRIu32, UINT32_MAX);
    if (!text_words(who.name) || !text_is_utf8(who.name) || text_characters(who.name) > LONGEST_NAME)
        return errorf(-EINVAL, "a name is 1 to %d characters of UTF-8", LONGEST_NAME);
    who.guid = (uint32_t)guid;
    TRY(race_parse(call->arguments[2], &who.race));
    TRY(class_parse(call->arguments[3], &who.class_id));
    AUTO_JSON json_t *card = identity_json(&who, identity_of(&who));
    return print_card(call, card);
}

/* Their identity, and whatever the handlers have to add. */
static int get_card(const struct asking *asking, json_t **card)
{
    const struct character *who = asking->who;
    struct map overrides;
    TRY(overrides_load(asking->db, asking->arena, &(id_list){&(uint64_t){persona_of(who)}, 1, 1},
                       &overrides));
    *card = identity_json(who, identity_with(&overrides, who));
    struct batch batch = {asking->db, asking->arena, asking->settings, .now = asking->now};
    TRY(occasion_gather(&(struct occasion){FOR_CARD, &batch, .about = who, .card = *card}));
    return json_object_update_new(*card, json_pack("{s:i, s:b}", "level", who->level, "bot", who->bot));
}

static int add_filters(const struct asking *asking, struct sql *filters)
{
    int64_t from = given_number(asking->given, "from"), to = given_number(asking->given, "to");
    const char *faction = given_text(asking->given, "faction");
    faction = faction ? text_fold(asking->arena, faction) : NULL;
    if (faction && !IS_ONE_OF(faction, "alliance", "horde"))
        return errorf(-EINVAL, "faction must be alliance or horde");
    sql_add(filters, "AND level BETWEEN ? AND ?", from, to ? to : UINT8_MAX);
    id_list races = {0};
    for (int race = 1; faction && race <= LAST_RACE_OR_CLASS; race++)
        if (faction_of(race) == (text_equal(faction, "horde") ? HORDE : ALLIANCE))
            LIST_ADD(asking->arena, races, (uint64_t)race);
    if (faction)
        sql_add(filters, " AND race IN (?)", races);
    /* Where a player is would give away a GM who is hiding. */
    if (given_number(asking->given, "zone"))
        sql_add(filters, " AND bot AND guid IN (SELECT guid FROM characters WHERE zone = ?)",
                given_number(asking->given, "zone"));
    return 0;
}

/* Names that start with the text come first, then humans. */
static int search(const struct asking *asking, json_t **list)
{
    struct db *db = asking->db;
    struct view view = asking->view;

    AUTO_ARENA struct arena arena = {0};
    const char *wanted = text_trim(text_plain(&arena, asking->argument));
    id_list gone;
    struct sql filters = sql_new(db, &arena);
    TRY(characters_gone(db, &arena, &gone));
    TRY(add_filters(asking, &filters));
    TRY(db_query_json(db, list,
                      "SELECT guid, name, race, class, level, bot, archetype FROM hearsay_characters c"
                      " WHERE INSTR(LOWER(name), LOWER(?)) > 0 AND persona NOT IN (?) ?"
                      " ORDER BY INSTR(LOWER(name), LOWER(?)) > 1, bot, name, guid LIMIT ? OFFSET ?",
                      wanted, gone, filters, wanted, view.limit, view.offset));
    size_t i;
    json_t *found;
    json_array_foreach (*list, i, found) {
        int race = (int)member_number(found, "race");
        json_object_set_new(found, "race_name", json_string(race_name(race)));
        json_object_set_new(found, "gender", gender_json(member_text(found, "name")));
        const struct trait *trait = trait_with_key(ARCHETYPE, member_text(found, "archetype"));
        if (trait)
            json_object_set_new(
                found, "archetype",
                json_string(trait_label(asking->arena, ARCHETYPE, trait, member_text(found, "name"))));
    }
    return 0;
}

/* A census in memory, so that the list is complete even if no sidecar has run. */
static int export(struct invocation *call)
{
    int64_t now;
    struct registry registry;
    struct map overrides;
    TRY(control_now(call->db, &now));
    TRY(registry_load(call->db, call->arena, NULL, &registry));
    TRY(registry_follow_game(&registry, now, 0));
    TRY(overrides_load(call->db, call->arena, NULL, &overrides));

    AUTO_JSON json_t *cards = json_array();
    FOR_EACH (resident, registry.residents)
        if (!(*resident)->deleted)
            json_array_append_new(
                cards, identity_json(&(*resident)->who, identity_with(&overrides, &(*resident)->who)));
    static const struct column columns[] = {
        {"GUID", "guid", AS_IS}, {"NAME", "name", AS_IS}, {"CARD", "card", AS_IS}, {0}};
    return print_list(call, cards, columns, "No characters.");
}

static int parse_kind(const char *text, enum trait_kind *kind)
{
    for (*kind = 0; *kind < TRAIT_KINDS; ++*kind)
        if (strcasecmp(text, trait_kind_names[*kind]) == 0)
            return 0;
    return errorf(-EINVAL, "'%s' is none of archetype, voice, temperament, motivation and habit", text);
}

static int list_traits(struct invocation *call)
{
    enum trait_kind only = TRAIT_KINDS;
    if (call->argument_count)
        TRY(parse_kind(call->arguments[0], &only));
    AUTO_JSON json_t *list = json_array();
    for (enum trait_kind kind = 0; kind < TRAIT_KINDS; kind++) {
        const trait_list *table = traits_of_kind(kind);
        for (size_t i = 0; (only == TRAIT_KINDS || only == kind) && i < table->count; i++)
            json_array_append_new(list, json_pack("{s:s, s:s, s:s}", "trait", trait_kind_names[kind], "key",
                                                  table->items[i].key, "label", table->items[i].label));
    }
    static const struct column columns[] = {
        {"TRAIT", "trait", AS_IS}, {"KEY", "key", AS_IS}, {"LABEL", "label", AS_IS}, {0}};
    return print_list(call, list, columns, "");
}

static int store_override(struct batch *batch, const struct character *who, enum trait_kind kind,
                          const struct trait *trait)
{
    const struct resident *resident;
    TRY(enrol(batch, who, &resident));
    TRY(override_set(batch->db, persona_of(who), kind, trait));
    return registry_enrol(batch->db, batch->arena, who, batch->now, &resident);
}

/* With a key it sets the override, and without one it drops it. */
static int override(struct invocation *call)
{
    enum trait_kind kind;
    TRY(parse_kind(call->arguments[1], &kind));
    const struct trait *trait = NULL;
    if (call->argument_count > 2) {
        trait = trait_with_key(kind, text_fold(call->arena, call->arguments[2]));
        if (!trait)
            return errorf(-ESRCH, "no %s has the key '%s'; `hearsay identity traits %s` lists them",
                          trait_kind_names[kind], call->arguments[2], trait_kind_names[kind]);
    }
    struct batch batch;
    struct character who;
    TRY(cli_batch(call, &batch));
    TRY(character_named(call->db, call->arena, call->arguments[0], &who));
    TRY(db_begin(call->db));
    TRY(db_end(call->db, store_override(&batch, &who, kind, trait)));
    AUTO_JSON json_t *card = NULL;
    TRY(get_card(&(struct asking){call->db, call->arena, &call->settings, batch.now, .who = &who}, &card));
    return print_card(call, card);
}

const struct lookup roster_lookups[] = {
    {"whois", "Show who a character is.", ON_COMMAND_LINE | ON_SITE, PARAMS(CHARACTER_ARGUMENT),
     .run = get_card, .print = print_card, .about = "A character's personality", .section = "Characters",
     .examples = EXAMPLES({"Brom", "Show Brom's traits and bands"})},
    {"identity search", "Find characters by a part of their name.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"text", PARAM_TEXT, "[TEXT]"}, {"from", PARAM_NUMBER, "LEVEL", "of this level or above"},
            {"to", PARAM_NUMBER, "LEVEL", "of this level or below"},
            {"faction", PARAM_TEXT, "NAME", "alliance or horde"},
            {"zone", PARAM_NUMBER, "ID", "only bots that the game last saved in this zone"}),
     .usual_limit = 50, .run = search,
     .columns = TABLE_COLUMNS({"GUID", "guid"}, {"NAME", "name"}, {"LEVEL", "level"}, {"BOT", "bot"},
                              {"ARCHETYPE", "archetype"}),
     .if_empty = "No character's name has that in it.",
     .examples = EXAMPLES({"bro", "Find Brom, Ambrose and the like"})},
    {0},
};

const struct cli_command roster_commands[] = {
    {"identity", "GUID NAME RACE CLASS", "Work out who such a character is. Needs no database.", NULL,
     NEEDS_SETTINGS, compute, .about = "Traits and overrides", .section = "Characters",
     .examples = EXAMPLES({"4711 Brom dwarf hunter", "See who this character would be"})},
    {"identity export", "", "Print every character's card.", NULL, NEEDS_SCHEMA, export,
     .examples = EXAMPLES({"--json", "Export every card for another tool"})},

    {"identity traits", "[TRAIT]", "List the traits there are, with their keys.", NULL, NEEDS_SETTINGS,
     list_traits, .examples = EXAMPLES({"voice", "List the voices, and the keys that `identity set` takes"})},
    {"identity set", "NAME TRAIT KEY", "Override one of a character's traits.", NULL, NEEDS_SCHEMA, override,
     .examples = EXAMPLES({"Brom voice terse", "Change how Brom talks"})},
    {"identity reset", "NAME TRAIT", "Drop that override.", NULL, NEEDS_SCHEMA, override,
     .examples = EXAMPLES({"Brom voice", "Give Brom his own voice back"})},

    {0},
};
