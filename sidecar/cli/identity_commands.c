#include "handlers/roster.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/peoples.h"
#include "pipeline/control.h"
#include "sidecar/cli/output.h"
#include "sidecar/reports/cast.h"

#include <inttypes.h>
#include <stdio.h>

static int print_card(const struct invocation *call, const json_t *card)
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
    static const char *const lists[] = {"overridden", "bands"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (json_array_size(json_object_get(card, lists[i])))
            printf("  %-12s %s\n", lists[i], member_words(arena, card, lists[i], AS_IS));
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

static int whois(struct invocation *call)
{
    AUTO_JSON json_t *card = NULL;
    TRY(character_card(call->db, call->arguments[0], &card));
    return print_card(call, card);
}

static int search(struct invocation *call)
{
    static const struct heading headings[] = {{"GUID", "guid", AS_IS},           {"NAME", "name", AS_IS},
                                              {"LEVEL", "level", AS_IS},         {"BOT", "bot", AS_IS},
                                              {"ARCHETYPE", "archetype", AS_IS}, {0}};
    struct view view;
    AUTO_JSON json_t *found = NULL;
    TRY(cli_view(call, 50, &view));
    TRY(characters_search(call->db, cli_phrase(call), view, &found));
    return print_list(call, found, headings, "No character's name has that in it.");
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
    static const struct heading headings[] = {
        {"GUID", "guid", AS_IS}, {"NAME", "name", AS_IS}, {"CARD", "card", AS_IS}, {0}};
    return print_list(call, cards, headings, "No characters.");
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
    static const struct heading headings[] = {
        {"TRAIT", "trait", AS_IS}, {"KEY", "key", AS_IS}, {"LABEL", "label", AS_IS}, {0}};
    return print_list(call, list, headings, "");
}

static int store_override(struct invocation *call, enum trait_kind kind, const struct trait *trait)
{
    int64_t now;
    struct character who;
    const struct resident *resident;
    TRY(character_named(call->db, call->arena, call->arguments[0], &who));
    TRY(control_now(call->db, &now));
    TRY(roster_enrol(call->db, call->arena, &who, now, &resident));
    TRY(override_set(call->db, persona_of(&who), kind, trait));
    return registry_enrol(call->db, call->arena, &who, now, &resident);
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
    TRY(db_begin(call->db));
    TRY(db_end(call->db, store_override(call, kind, trait)));
    return whois(call);
}

static int relations(struct invocation *call)
{
    static const struct heading headings[] = {
        {"TOWARDS", "name", AS_IS},        {"FEELING", "feeling", AS_IS},
        {"LIKING", "liking", AS_IS},       {"KILLS", "from_kills", AS_IS},
        {"WIPES", "from_wipes", AS_IS},    {"PARTY", "from_party", AS_IS},
        {"TALK", "from_talk", AS_IS},      {"IN RETURN", "their_feeling", AS_IS},
        {"LIKING", "their_liking", AS_IS}, {0},
    };
    struct character who;
    AUTO_JSON json_t *list = NULL;
    TRY(character_named(call->db, call->arena, call->arguments[0], &who));
    TRY(relations_list(call->db, persona_of(&who), WHOLE_VIEW, &list));
    return print_list(call, list, headings, "No relationships yet.");
}

const struct cli_command identity_commands[] = {
    {"identity", "GUID NAME RACE CLASS", "Work out who such a character is. Needs no database.", 0,
     NEEDS_SETTINGS, compute},
    {"identity export", "", "Print every character's card.", 0, NEEDS_SCHEMA, export},
    {"identity search", "[TEXT]", "Find characters by a part of their name.", TAKES(LIMIT), NEEDS_SCHEMA,
     search},
    {"identity traits", "[TRAIT]", "List the traits there are, with their keys.", 0, NEEDS_SETTINGS,
     list_traits},
    {"identity set", "NAME TRAIT KEY", "Override one of a character's traits.", 0, NEEDS_SCHEMA, override},
    {"identity reset", "NAME TRAIT", "Drop that override.", 0, NEEDS_SCHEMA, override},
    {"whois", "NAME", "Show who a character is.", 0, NEEDS_SCHEMA, whois},
    {"relations", "NAME", "Show whom a character likes and loathes, and what they get in return.", 0,
     NEEDS_SCHEMA, relations},
    {0},
};
