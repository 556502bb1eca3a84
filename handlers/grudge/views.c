#include "handlers/grudge/views.h"

#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "pipeline/fact.h"

#define JOIN_NAMES \
    " STRAIGHT_JOIN hearsay_characters k ON k.persona = g.killer STRAIGHT_JOIN hearsay_characters v ON v.persona = g.victim"
#define BY_NAME " ORDER BY k.name, v.name, g.killer, g.victim"
#define BY_KILLS " ORDER BY g.kills DESC, g.killer DESC, g.victim DESC"

static int describe(const struct catalog *catalog, id_list keys, const char *order, json_t **items)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql in_order = sql_new(catalog->db, &arena);
    sql_add(&in_order, order);
    TRY(db_query_json(
        catalog->db, items,
        "SELECT k.name AS killer, v.name AS victim, kills, rung, avenged, first_at, last_at, last_place"
        " FROM hearsay_grudges g FORCE INDEX (PRIMARY)" JOIN_NAMES " WHERE (g.killer, g.victim) IN (?) ?",
        catalog_pairs(catalog, &arena, keys), in_order));
    size_t i;
    json_t *grudge;
    json_array_foreach (*items, i, grudge) {
        int rung = (int)member_number(grudge, "rung");
        json_object_set_new(grudge, "rank", json_string(rung_name(rung)));
    }
    return 0;
}

static int describe_by_name(const struct catalog *catalog, id_list keys, json_t **items)
{
    return describe(catalog, keys, BY_NAME, items);
}

static int describe_by_kills(const struct catalog *catalog, id_list keys, json_t **items)
{
    return describe(catalog, keys, BY_KILLS, items);
}

static int grudge_list(const struct asking *asking, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = asking->db, .describe = describe_by_name, .has_pairs = true};
    return catalog_find(catalog, "SELECT g.killer, g.victim FROM hearsay_grudges g" JOIN_NAMES BY_NAME);
}

struct feud {
    struct named killer, victim;
};

static int by_name(const void *left, const void *right)
{
    const struct feud *a = left, *b = right;
    int order = strcmp(a->killer.name, b->killer.name);
    order = order ? order : strcmp(a->victim.name, b->victim.name);
    order = order ? order : COMPARE(a->killer.persona, b->killer.persona);
    return order ? order : COMPARE(a->victim.persona, b->victim.persona);
}

/* Sorted here, since the server would look both names up again for each grudge. */
static int grudges_of(const struct asking *asking, struct catalog *catalog)
{
    struct db *db = asking->db;
    struct view view = asking->view;
    uint64_t persona = persona_of(asking->who);
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(
        db, &arena, &rows,
        "SELECT killer, victim FROM hearsay_grudges WHERE killer = ?"
        " UNION ALL SELECT killer, victim FROM hearsay_grudges WHERE victim = ? AND killer <> victim",
        persona, persona));
    id_list everyone = {0};
    LIST_ADD(&arena, everyone, persona);
    FOR_EACH (row, rows)
        LIST_ADD(&arena, everyone, row_uint(row, row_uint(row, 0) == persona));
    struct map names;
    TRY(registry_names(db, &arena, everyone, &names));

    LIST_OF(struct feud) feuds = {0};
    FOR_EACH (row, rows) {
        uint64_t killer = row_uint(row, 0), victim = row_uint(row, 1);
        struct feud feud = {{killer, map_get(&names, KEY(killer))}, {victim, map_get(&names, KEY(victim))}};
        if (feud.killer.name && feud.victim.name)
            LIST_ADD(&arena, feuds, feud);
    }
    LIST_SORT(feuds, by_name);
    *catalog = (struct catalog){.db = db, .describe = describe_by_name, .has_pairs = true};
    for (size_t i = (size_t)view.offset; i < feuds.count && (int64_t)i - view.offset < view.limit; i++) {
        catalog_add(catalog, feuds.items[i].killer.persona);
        catalog_add(catalog, feuds.items[i].victim.persona);
    }
    return 0;
}

static int grudge_ladder(const struct asking *asking, struct catalog *catalog)
{
    struct db *db = asking->db;
    struct view view = asking->view;

    AUTO_ARENA struct arena arena = {0};
    id_list gone;
    TRY(characters_gone(db, &arena, &gone));
    *catalog = (struct catalog){.db = db, .describe = describe_by_kills, .has_pairs = true};
    return catalog_find(catalog,
                        "SELECT killer, victim FROM hearsay_grudges g FORCE INDEX (by_kills)"
                        " WHERE killer NOT IN (?) AND victim NOT IN (?)" BY_KILLS " LIMIT ? OFFSET ?",
                        gone, gone, view.limit, view.offset);
}

static const struct column columns[] = {{"KILLER", "killer"},    {"VICTIM", "victim"},
                                        {"KILLS", "kills"},      {"RANK", "rank"},
                                        {"AVENGED", "avenged"},  {"LAST KILL (UTC)", "last_at", AS_TIME},
                                        {"WHERE", "last_place"}, {0}};

const struct lookup grudge_lookups[] = {
    {"grudge list", "List who keeps killing whom.", ON_COMMAND_LINE, .list = grudge_list, .columns = columns,
     .if_empty = "No grudges.", .about = "Who keeps killing whom",
     .examples = EXAMPLES({"", "Show every feud and its rank"})},
    {"grudge ladder", "List the worst grudges.", ON_COMMAND_LINE | ON_SITE, .usual_limit = 20,
     .list = grudge_ladder, .columns = columns, .if_empty = "No grudges.",
     .examples = EXAMPLES({"", "See the worst feuds"})},
    {"grudge show", "Show a character's grudges, in both directions.", ON_COMMAND_LINE | ON_SITE,
     PARAMS(CHARACTER_ARGUMENT), .list = grudges_of, .columns = columns, .if_empty = "No grudges.",
     .verb = "grudges", .tell = tell_grudges, .question = "nemesis", .answer = answer_nemesis,
     .examples = EXAMPLES({"Ada", "Show who hunts Ada, and whom she hunts"})},
    {0},
};
