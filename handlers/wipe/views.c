#include "handlers/wipe/views.h"

#include "core/map.h"
#include "handlers/wipe/report.h"

#include <inttypes.h>
#include <stdio.h>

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
        map_put(&arena, &by_id, KEY(member_number(incident, "id")), incident);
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

static int incident_list(const struct asking *asking, struct catalog *catalog)
{
    *catalog = (struct catalog){.db = asking->db, .describe = describe};
    return catalog_find_newest(catalog, asking->view,
                               "hearsay_incidents FORCE INDEX (PRIMARY) WHERE state <> 'averted'");
}

static int incident_show(const struct asking *asking, json_t **incident)
{
    struct db *db = asking->db;
    int64_t id = given_number(asking->given, "id");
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

static const struct column columns[] = {{"ID", "id"},           {"OPENED (UTC)", "opened_at", AS_TIME},
                                        {"SECONDS", "seconds"}, {"STATE", "state", AS_STATE},
                                        {"WHERE", "place"},     {"KILLERS", "killers"},
                                        {"VICTIMS", "victims"}, {0}};

static void print_report(struct arena *arena, const json_t *report)
{
    const char *reader = member_words(arena, report, "reader", AS_IS);
    const char *body = member_text(report, "body");
    if (!body) {
        printf("\nNo report to %s, who had one shortly before.\n", reader);
        return;
    }
    printf("\nTo %s: %s\n\n", reader, member_words(arena, report, "subject", AS_IS));
    print_quoted(arena, body);
}

static int print_incident(const struct invocation *call, json_t *incident)
{
    print_with_list(call, incident, columns, "deaths",
                    TABLE_COLUMNS({"WHEN (UTC)", "happened_at", AS_TIME}, {"VICTIM", "victim"},
                                  {"BOT", "bot"}, {"CAUSE", "cause"}, {"KILLER", "killer"}),
                    "No deaths on record.");
    const json_t *reports = json_object_get(incident, "reports");
    for (size_t i = 0; i < json_array_size(reports); i++)
        print_report(call->arena, json_array_get(reports, i));
    return 0;
}

static const char *order_of_deaths(struct notice *notice, casualty_list deaths)
{
    enum { NAMED = 10 };
    struct arena *arena = notice->batch->arena;
    struct text order = {.arena = arena};
    id_list fallen = {0};
    FOR_EACH (death, deaths) {
        if (!ids_have(fallen, (*death)->persona) && fallen.count < NAMED)
            text_addf(&order, "%s%s", fallen.count ? ", " : "", (*death)->victim);
        ids_add_once(arena, &fallen, (*death)->persona);
    }
    if (fallen.count > NAMED)
        text_addf(&order, ", %s",
                  notice_words(notice, "wipe.order.more",
                               SLOTS({"more", notice_number(notice, (int64_t)fallen.count - NAMED)})));
    return text_string(&order);
}

static int tell_wipe(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    struct batch *batch = notice->batch;
    struct rows own;
    TRY(db_query(
        batch->db, batch->arena, &own,
        "SELECT incident_id FROM hearsay_deaths FORCE INDEX (by_persona) STRAIGHT_JOIN hearsay_incidents i ON i.id = incident_id"
        " WHERE persona = ? AND state <> 'averted' ORDER BY happened_at DESC LIMIT 1",
        notice->reader->persona));
    if (!own.count)
        return notice_only(notice, "console.wipe.none");
    struct sql latest = sql_new(batch->db, batch->arena);
    sql_add(&latest, "incident_id = ?", row_uint(own.items, 0));
    casualty_list deaths = {0};
    TRY(casualties_load(batch, latest, &deaths));
    if (!deaths.count)
        return notice_only(notice, "console.wipe.none");

    struct past_wipe wipe = summarize_wipe(deaths);
    int64_t wipes;
    TRY(db_query_int(
        batch->db, &wipes,
        "SELECT (SELECT COALESCE(MAX(number), 0) FROM hearsay_wipe_reports WHERE persona = ?) + COUNT(DISTINCT i.id)"
        " FROM hearsay_incidents i FORCE INDEX (by_state) STRAIGHT_JOIN hearsay_deaths FORCE INDEX (by_incident)"
        " ON incident_id = i.id WHERE state = 'open' AND NOT was_closed AND persona = ?",
        notice->reader->persona, notice->reader->persona));
    const char *place = deaths.items[0]->place.name;
    const struct slot *slots =
        SLOTS({"time", notice_time_since(notice, LIST_LAST(deaths)->at)}, {"place", place},
              {"number", notice_number(notice, MAX(wipes, 1))}, {"killer", wipe.killer},
              {"seconds", line_count(batch->arena, wipe.seconds, "second")},
              {"order", order_of_deaths(notice, deaths)});
    notice_add(notice, place ? "console.wipe.placed" : "console.wipe", slots);
    notice_add(notice, wipe.killer ? "console.wipe.killer" : "console.wipe.environment", slots);
    notice_add(notice, "console.wipe.order", slots);
    return 0;
}

const struct lookup wipe_lookups[] = {
    {"incident list", "List the wipes.", ON_COMMAND_LINE | ON_SITE, .list = incident_list, .columns = columns,
     .if_empty = "No incidents.", .about = "Wipes and their reports",
     .examples = EXAMPLES({"", "Find a wipe's id"})},
    {"incident show", "Show a wipe's deaths and reports.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"id", PARAM_NUMBER, "ID"}), .run = incident_show, .print = print_incident, .verb = "wipe",
     .tell = tell_wipe, .examples = EXAMPLES({"12", "Read the reports that were mailed about wipe 12"})},
    {0},
};
