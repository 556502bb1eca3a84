#include "handlers/band/views.h"

#include "handlers/band/lineups.h"
#include "handlers/band/snapshot.h"
#include "knowledge/people/registry.h"

static id_list members_of(struct arena *arena, const json_t *band)
{
    return ids_from_text(arena, member_text(band, "members"));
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

static int band_roll(const struct asking *asking, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = asking->db, .describe = describe};
    return catalog_find_newest(catalog, asking->view,
                               "hearsay_lineups FORCE INDEX (by_expiry) WHERE " IS_BAND);
}

/* Those that this persona is in. */
static int bands_of(struct db *db, uint64_t persona, json_t **list)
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

static int band_show(const struct asking *asking, json_t **band)
{
    struct db *db = asking->db;
    const char *wanted = asking->argument;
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

static const struct column columns[] = {{"ID", "id"},
                                        {"BAND", "name"},
                                        {"SITTINGS", "sittings"},
                                        {"FIRST SEEN (UTC)", "first_seen", AS_TIME},
                                        {"LAST SEEN", "last_seen", AS_TIME},
                                        {"KILLS", "kills"},
                                        {"WIPES", "wipes"},
                                        {"MEMBERS", "members"},
                                        {0}};

static int print_band(const struct invocation *call, json_t *band)
{
    return print_with_list(call, band, columns, "deeds",
                           TABLE_COLUMNS({"WHEN (UTC)", "happened_at", AS_TIME}, {"DEED", "text"}),
                           "No kills or wipes yet.");
}

const struct lookup band_lookups[] = {
    {"band list", "List the parties that keep coming back together.", ON_COMMAND_LINE | ON_SITE,
     .list = band_roll, .columns = columns, .if_empty = "No bands yet.",
     .about = "Parties that keep coming back",
     .examples = EXAMPLES({"", "Show the bands and their members"})},
    {"band show", "Show a band's history, by id or name.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"id", PARAM_TEXT, "BAND..."}), .run = band_show, .print = print_band,
     .examples = EXAMPLES({"3", "Show what band 3 has done together"})},
    {0},
};

static const struct character *bandmate_of(const struct occasion *occasion, const struct character *bot,
                                           const json_t *band)
{
    size_t i;
    json_t *member;
    json_array_foreach (json_object_get(band, "members"), i, member)
        FOR_EACH (other, occasion->bots)
            if (other != bot && text_equal(other->name, json_string_value(member)))
                return other;
    return NULL;
}

static int offer_points(struct occasion *occasion)
{
    enum { BOTS_ASKED = 5 };
    struct arena *arena = occasion->batch->arena;
    for (size_t b = 0; b + 1 < MIN(occasion->bots.count, (size_t)BOTS_ASKED); b++) {
        const struct character *bot = &occasion->bots.items[b];
        AUTO_JSON json_t *bands = NULL;
        TRY(bands_of(occasion->batch->db, persona_of(bot), &bands));
        for (size_t i = 0; i < json_array_size(bands); i++) {
            const struct character *mate = bandmate_of(occasion, bot, json_array_get(bands, i));
            if (!mate)
                continue;
            const char *name = arena_strdup(arena, member_text(json_array_get(bands, i), "name"));
            const struct slot *slots = SLOTS({"first", bot->name}, {"second", mate->name}, {"band", name});
            occasion_add_point(
                occasion, arena_printf(arena, "band %s", name),
                (struct talking_point){"scene.band", slots, name,
                                       line_for(arena, "prompt.band", (struct choice){0}, slots), bot, mate,
                                       .rest = HOUR, .weight = 4});
        }
    }
    return 0;
}

static int greet(struct occasion *occasion)
{
    struct notice *notice = occasion->notice;
    const char *story;
    TRY(occasion_find_news(occasion, 0, band_facts->importance, band_facts->importance, &story));
    notice->rank = 40;
    if (story)
        notice_add(notice, "greeting.guild", SLOTS({"story", story}));

    struct rows rows;
    TRY(db_query(notice->batch->db, notice->batch->arena, &rows,
                 "SELECT name FROM hearsay_lineups FORCE INDEX (by_founding) WHERE " IS_BAND
                 " AND first_seen BETWEEN ? AND ? ORDER BY sittings DESC, id LIMIT 1",
                 db_time(occasion->left_at), db_time(notice->cause->at)));
    FOR_EACH (row, rows)
        notice_add(notice, "greeting.band", SLOTS({"band", row_text(row, 0)}));
    return 0;
}

static int add_bands(struct notice *notice, const struct character *who)
{
    struct rows rows;
    notice->rank = 10;
    TRY(db_query(notice->batch->db, notice->batch->arena, &rows,
                 "SELECT name FROM hearsay_lineups l" JOIN_REGULARS
                 " WHERE a.persona = ? AND name IS NOT NULL ORDER BY last_seen DESC, l.id LIMIT 2",
                 persona_of(who)));
    FOR_EACH (row, rows)
        notice_add(notice, "console.who.band", SLOTS({"name", who->name}, {"band", row_text(row, 0)}));
    return 0;
}

static int add_to_card(struct occasion *occasion)
{
    AUTO_JSON json_t *bands = NULL;
    TRY(bands_of(occasion->batch->db, persona_of(occasion->about), &bands));
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(bands); i++)
        json_array_append(names, json_object_get(json_array_get(bands, i), "name"));
    return json_object_set_new(occasion->card, "bands", names);
}

int band_offer(struct occasion *occasion)
{
    switch (occasion->kind) {
    case FOR_SCENE:
        return offer_points(occasion);
    case FOR_GREETING:
        return greet(occasion);
    case FOR_WHO:
        return add_bands(occasion->notice, occasion->about);
    case FOR_CARD:
        return add_to_card(occasion);
    default:
        return 0;
    }
}
