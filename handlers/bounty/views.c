#include "handlers/bounty/views.h"

#include "knowledge/world/world.h"

static int describe(const struct catalog *catalog, id_list ids, json_t **items)
{
    return db_query_json(
        catalog->db, items,
        "SELECT id, entry, creature, level, grade, place, state, copper, posted_at, first_killer, expires_at,"
        " collected_at, collected_by, paid FROM hearsay_bounties WHERE id IN (?) ORDER BY id",
        ids);
}

static int bounty_list(const struct asking *asking, struct catalog *catalog)
{

    *catalog = (struct catalog){.db = asking->db, .describe = describe};
    return catalog_find_newest(
        catalog, asking->view,
        given_text(asking->given, "all")
            ? "hearsay_bounties FORCE INDEX (PRIMARY)"
            : "hearsay_bounties FORCE INDEX (one_open_bounty) WHERE open_entry IS NOT NULL");
}

/* Ties have no key. A first look for the page's lowest score spares sorting the rest, unless the page is
 * deep. */
static int bounty_hunters(const struct asking *asking, json_t **list)
{
    enum { DEEP = 3000 };
    struct view view = asking->view;
    int64_t end = MIN(view.limit, INT32_MAX) + view.offset, lowest = 0;
    if (end < DEEP)
        TRY(db_query_int(asking->db, &lowest,
                         "SELECT bounties FROM hearsay_hunters ORDER BY bounties DESC LIMIT 1 OFFSET ?",
                         end));
    return db_query_json(
        asking->db, list,
        "SELECT COALESCE(c.name, top.name) AS name, bounties, paid, last_at FROM (SELECT * FROM hearsay_hunters FORCE INDEX (by_bounties)"
        " WHERE bounties >= ? ORDER BY bounties DESC, last_at, persona LIMIT ? OFFSET ?) AS top"
        " LEFT JOIN hearsay_characters c USING (persona) ORDER BY bounties DESC, last_at, persona",
        lowest, view.limit, view.offset);
}

static int bounty_history(const struct asking *asking, struct catalog *catalog)
{
    const char *creature = asking->argument;

    int64_t entry;
    *catalog = (struct catalog){.db = asking->db, .describe = describe};
    if (text_to_integer(creature, &entry))
        TRY(catalog_find_newest(catalog, WHOLE_VIEW, "hearsay_bounties WHERE entry = ?", entry));
    else
        TRY(catalog_find_newest(catalog, WHOLE_VIEW, "hearsay_bounties WHERE creature = ?",
                                text_plain(asking->arena, creature)));
    return catalog->keys.count ? 0 : errorf(-ESRCH, "there has been no bounty on '%s'", creature);
}

const struct lookup bounty_lookups[] = {
    {"bounty list", "List the open bounties, or with --all the past ones too.", ON_COMMAND_LINE | ON_SITE,
     PARAMS(ALL_OPTION), .list = bounty_list,
     .columns = TABLE_COLUMNS({"ENTRY", "entry"}, {"CREATURE", "creature"}, {"LEVEL", "level"},
                              {"GRADE", "grade"}, {"WHERE", "place"}, {"REWARD", "copper", AS_MONEY},
                              {"STATE", "state", AS_STATE}, {"COLLECTED BY", "collected_by"}),
     .if_empty = "No open bounties.", .verb = "bounties", .tell = tell_bounties, .question = "bounties",
     .answer = answer_bounties, .about = "Prices on creatures' heads",
     .examples =
         EXAMPLES({"", "See what is worth hunting now"}, {"--all", "Include the collected and the expired"})},
    {"bounty show", "Show every bounty on a creature, by entry or name.", ON_COMMAND_LINE,
     PARAMS({"creature", PARAM_TEXT, "CREATURE..."}), .list = bounty_history,
     .columns = TABLE_COLUMNS({"CREATURE", "creature"}, {"POSTED (UTC)", "posted_at", AS_TIME},
                              {"AFTER A KILL BY", "first_killer"}, {"REWARD", "copper", AS_MONEY},
                              {"EXPIRES", "expires_at", AS_TIME}, {"STATE", "state", AS_STATE},
                              {"COLLECTED", "collected_at", AS_TIME}, {"BY", "collected_by"},
                              {"PAID", "paid", AS_MONEY}),
     .examples = EXAMPLES({"Baron Mudlark", "A name of several words needs no quotes"})},
    {"bounty hunters", "List who has collected the most.", ON_COMMAND_LINE | ON_SITE, .usual_limit = 20,
     .run = bounty_hunters,
     .columns = TABLE_COLUMNS({"HUNTER", "name"}, {"BOUNTIES", "bounties"}, {"PAID", "paid", AS_MONEY},
                              {"LAST (UTC)", "last_at", AS_TIME}),
     .if_empty = "No bounty has been collected yet.",
     .examples = EXAMPLES({"--limit 10", "See the ten best hunters"})},
    {0},
};
