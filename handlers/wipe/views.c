#include "handlers/wipe/views.h"

#include "core/map.h"

#include <inttypes.h>

static void add_once(json_t *names, const char *name)
{
    size_t i;
    json_t *known;
    json_array_foreach (names, i, known)
        if (text_equal(json_string_value(known), name))
            return;
    json_array_append_new(names, json_string(name));
}

static int describe(const struct catalog *catalog, id_list ids, json_t **list)
{
    struct db *db = catalog->db;
    TRY(db_query_json(
        db, list,
        "SELECT id, state, opened_at, closes_at,"
        " ROUND(TIMESTAMPDIFF(MICROSECOND, opened_at, latest_at) / 1000000) AS seconds,"
        " place, map, instance, zone, x, y, z FROM hearsay_incidents WHERE id IN (?) AND state <> 'averted' ORDER BY id",
        ids));
    AUTO_ARENA struct arena arena = {0};
    struct map by_id = {0}, listed = {0};
    size_t i;
    json_t *incident;
    json_array_foreach (*list, i, incident) {
        json_object_set_new(incident, "victims", json_array());
        json_object_set_new(incident, "killers", json_array());
        map_put(&arena, &by_id, KEY(json_integer_value(json_object_get(incident, "id"))), incident);
    }

    struct rows deaths;
    TRY(db_query(db, &arena, &deaths,
                 "SELECT incident_id, persona, victim, killer FROM hearsay_deaths"
                 " WHERE incident_id IN (?) ORDER BY incident_id, happened_at, id",
                 ids));
    FOR_EACH (death, deaths) {
        incident = map_get(&by_id, KEY(row_uint(death, 0)));
        if (!incident)
            continue; /* averted */
        struct map_key victim = PAIR_KEY(row_uint(death, 0), row_uint(death, 1));
        if (!map_get(&listed, victim))
            json_array_append_new(json_object_get(incident, "victims"), json_string(row_text(death, 2)));
        map_put(&arena, &listed, victim, incident);
        if (row_text(death, 3))
            add_once(json_object_get(incident, "killers"), row_text(death, 3));
    }
    return 0;
}

int incident_list(struct db *db, struct view view, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = db, .describe = describe};
    return catalog_find_newest(catalog, view,
                               "hearsay_incidents FORCE INDEX (PRIMARY) WHERE state <> 'averted'");
}

int incident_show(struct db *db, int64_t id, json_t **incident)
{
    AUTO_JSON json_t *found = NULL, *deaths = NULL, *reports = NULL;
    TRY(describe(&(struct catalog){.db = db}, (id_list){&(uint64_t){(uint64_t)id}, 1, 1}, &found));
    if (!json_array_size(found))
        return errorf(-ESRCH, "there is no incident %" PRId64, id);
    TRY(db_query_json(db, &deaths,
                      "SELECT happened_at, victim, bot, cause, killer, event_id FROM hearsay_deaths"
                      " WHERE incident_id = ? ORDER BY happened_at, id",
                      id));
    TRY(db_query_json(
        db, &reports,
        "SELECT reader, subject, body FROM hearsay_deaths JOIN hearsay_wipe_reports USING (persona, event_id)"
        " WHERE incident_id = ? ORDER BY persona, closed_at",
        id));
    *incident = json_incref(json_array_get(found, 0));
    json_object_set(*incident, "deaths", deaths);
    json_object_set(*incident, "reports", reports);
    return 0;
}
