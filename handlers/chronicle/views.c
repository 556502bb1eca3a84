#include "handlers/chronicle/views.h"

#include "handlers/chronicle/entry.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/identity.h"
#include "knowledge/people/presence.h"
#include "knowledge/people/registry.h"
#include "knowledge/world/peoples.h"

int list_entries(const struct asking *asking, json_t **rows)
{
    enum { MOST_DAYS = 100 * 365, MOST_ENTRIES = 20000 };
    struct db *db = asking->db;
    struct sql source = sql_new(db, asking->arena), rest = sql_new(db, asking->arena);
    int64_t days = MIN(given_number(asking->given, "since"), (int64_t)MOST_DAYS),
            zone = given_number(asking->given, "zone");
    struct db_value by = db_name(asking->who ? "own" : "e");
    struct character other = {0};
    if (given_text(asking->given, "with"))
        TRY(character_named(db, asking->arena, given_text(asking->given, "with"), &other));
    if (asking->view.limit > MOST_ENTRIES)
        return errorf(-EINVAL, "the limit is %d at most", MOST_ENTRIES);

    sql_add(
        &source,
        asking->who
            ? "hearsay_chronicle_cast own STRAIGHT_JOIN hearsay_chronicle e ON e.happened_at = own.happened_at AND e.mark = own.mark"
        : zone ? "hearsay_chronicle e FORCE INDEX (by_zone)"
               : "hearsay_chronicle e FORCE INDEX (PRIMARY)");
    sql_add(&rest, "WHERE ?.happened_at >= ?", by, db_time(days ? asking->now - days * DAY : 0));
    if (asking->who)
        sql_add(&rest, " AND own.persona = ?", persona_of(asking->who));
    if (other.guid)
        sql_add(
            &rest,
            " AND EXISTS (SELECT 1 FROM hearsay_chronicle_cast c WHERE c.persona = ? AND c.happened_at = e.happened_at AND c.mark = e.mark)",
            persona_of(&other));
    if (zone)
        sql_add(&rest, " AND zone = ?", zone);
    if (given_text(asking->given, "humans"))
        sql_add(&rest, " AND concern = ?", (int)OF_HUMANS);
    sql_add(&rest, " ORDER BY ?.happened_at DESC, ?.mark DESC LIMIT ? OFFSET ?", by, by, asking->view.limit,
            asking->view.offset);
    entry_list entries;
    TRY(entries_load(db, asking->arena, source, rest, &entries));
    *rows = json_array();
    FOR_EACH (entry, entries)
        json_array_append_new(*rows, entry_json(asking->arena, entry));
    return 0;
}

int show_life(const struct asking *asking, json_t **life)
{
    enum { MOST_LISTED = 10 };
    static const char *const sorts[][2] = {{"trophy", "trophies"},
                                           {"death", "deaths"},
                                           {"wipe", "wipes"},
                                           {"companion", "companions"},
                                           {"shared", "humans"}};
    uint64_t persona = persona_of(asking->who);
    AUTO_JSON json_t *totals = json_object();
    json_t *levels;
    TRY(db_query_json(asking->db, &levels,
                      "SELECT CAST(name AS UNSIGNED) AS level, last_at AS at FROM hearsay_chronicle_tallies"
                      " WHERE persona = ? AND sort = 'level' ORDER BY last_at",
                      persona));
    json_object_set_new(totals, "levels", levels);
    for (size_t i = 0; i < COUNT_OF(sorts); i++) {
        int64_t total;
        json_t *most;
        TRY(db_query_int(asking->db, &total,
                         "SELECT SUM(times) FROM hearsay_chronicle_tallies WHERE persona = ? AND sort = ?",
                         persona, sorts[i][0]));
        TRY(db_query_json(
            asking->db, &most,
            "SELECT COALESCE(c.name, NULLIF(t.name, '')) AS name, c.guid, times, last_at FROM"
            " (SELECT * FROM hearsay_chronicle_tallies WHERE persona = ? AND sort = ? ORDER BY times DESC, last_at DESC LIMIT ?) AS t"
            " LEFT JOIN hearsay_characters c ON c.persona = other ORDER BY times DESC, last_at DESC, 1",
            persona, sorts[i][0], (int)MOST_LISTED));
        json_object_set_new(totals, sorts[i][1],
                            json_pack("{s:I, s:o}", "total", (json_int_t)total, "most", most));
    }
    *life = json_incref(totals);
    return 0;
}

static int describe_human(const struct asking *asking, const struct character *human, presence_rows present,
                          json_t *rows)
{
    enum { LATEST = 3 };
    struct batch batch = batch_for(asking);
    struct occasion naming = {FOR_NAME, &batch, .about = human};
    struct asking their = *asking;
    const struct presence_row *presence = NULL;
    json_t *latest;
    FOR_EACH (row, present)
        presence = persona_of(row->scene.actor) == persona_of(human) ? row : presence;
    their.who = human;
    their.view = (struct view){.limit = LATEST};
    TRY(occasion_gather(&naming));
    TRY(list_entries(&their, &latest));
    return json_array_append_new(rows, json_pack("{s:s, s:s?, s:i, s:s, s:i, s:b, s:s?, s:o, s:o}", "name",
                                                 human->name, "epithet", naming.epithet, "level",
                                                 human->level, "race_name", race_name(human->race), "class",
                                                 human->class_id, "online", presence != NULL, "place",
                                                 presence ? presence->scene.place.name : NULL, "latest",
                                                 latest, "gender", gender_json(human->name)));
}

int list_humans(const struct asking *asking, json_t **rows)
{
    enum { MOST_HUMANS = 24 };
    presence_rows present;
    id_list gone, playing = {0};
    struct rows humans;
    TRY(presence_rows_load(asking->db, asking->arena, 0, asking->now, &present));
    TRY(characters_gone(asking->db, asking->arena, &gone));
    FOR_EACH (row, present)
        LIST_ADD(asking->arena, playing, row->scene.actor->guid);
    TRY(db_query(
        asking->db, asking->arena, &humans,
        "SELECT guid, name, race, class, level, bot, guid IN (?) AS is_playing,"
        " (SELECT happened_at FROM hearsay_chronicle_cast part WHERE part.persona = c.persona ORDER BY part.persona DESC, happened_at DESC LIMIT 1) AS latest"
        " FROM hearsay_characters c WHERE bot = FALSE AND persona NOT IN (?) HAVING is_playing OR latest IS NOT NULL"
        " ORDER BY is_playing DESC, latest DESC, guid LIMIT ? OFFSET ?",
        playing, gone, MIN(asking->view.limit, (int64_t)MOST_HUMANS), asking->view.offset));
    AUTO_JSON json_t *found = json_array();
    FOR_EACH (row, humans) {
        struct character human = character_from_row(row);
        TRY(describe_human(asking, &human, present, found));
    }
    *rows = json_incref(found);
    return 0;
}
