/* Loads and stores the deaths and incidents around a batch. grouping.c decides which belong together,
 * verdict.c whether they are a wipe, and closing.c sends the reports. */
#include "core/db/bulk.h"
#include "core/map.h"
#include "handlers/wipe/closing.h"
#include "handlers/wipe/grouping.h"
#include "handlers/wipe/report.h"
#include "handlers/wipe/verdict.h"
#include "handlers/wipe/views.h"
#include "pipeline/state.h"

static const char last_incident_key[] = "wipe.last_incident_id";

struct wipes {
    struct scene scene;
    victory_list victories;
    int64_t last_casualty_id, last_stored_incident_id;
};

static bool counts(const struct event *event)
{
    return event_is(event, "death") && !event->place.battleground;
}

/* How far in time a death or a kill can bear on an incident. */
static int64_t longest_influence(const struct settings *settings)
{
    return regrouping_reach(settings) + longest_grace(settings);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct wipes *wipes = state;
    if (counts(event))
        scene_add(&wipes->scene,
                  casualty_from_event(batch->arena, event, (uint64_t)++wipes->last_casualty_id));
    if (!event_is(event, "kill") || !victories_add(batch, &wipes->victories, event, wipes->scene.casualties))
        return;
    FOR_EACH (item, wipes->scene.incidents) {
        struct incident *incident = *item;
        if (!incident->was_closed && incident->deaths.count)
            incident->changed |= places_within(&event->place, &LIST_LAST(incident->deaths)->place,
                                               batch->settings->wipe_yards);
    }
}

/* Closed incidents are loaded too: a death that reaches us late still belongs where it happened. */
static int load(struct batch *batch, void *state)
{
    struct wipes *wipes = state;
    struct scene *scene = &wipes->scene;
    *scene = (struct scene){.arena = batch->arena, .settings = batch->settings};
    int64_t earliest = INT64_MAX, latest = NEVER;
    FOR_EACH (event, batch->events) {
        if (counts(event) || event_is(event, "kill")) {
            earliest = MIN(earliest, event->at);
            latest = MAX(latest, event->at);
        }
    }
    if (latest == NEVER)
        return 0;
    int64_t span = longest_influence(batch->settings);
    struct db_value since = db_time(earliest - longest_lull(batch->settings)), reach = db_time(latest + span);
    TRY(victories_load(batch, earliest - span, latest + span, &wipes->victories));

    struct rows rows;
    id_list ids = {0};
    struct map by_id = {0};
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, was_closed FROM hearsay_incidents FORCE INDEX (by_state)"
                 " WHERE state IN ('open', 'closed', 'averted') AND closes_at BETWEEN ? AND ? ORDER BY id",
                 since, reach));
    FOR_EACH (row, rows) {
        struct incident *incident = map_ensure(batch->arena, &by_id, KEY(row_uint(row, 0)), sizeof *incident);
        *incident = (struct incident){.id = row_uint(row, 0), .was_closed = row_int(row, 1)};
        LIST_ADD(batch->arena, ids, incident->id);
        LIST_ADD(batch->arena, scene->incidents, incident);
    }

    struct sql around = sql_new(batch->db, batch->arena);
    sql_add(&around, "incident_id IN (?) OR incident_id = 0 AND happened_at BETWEEN ? AND ?", ids, since,
            reach);
    TRY(casualties_load(batch, around, &scene->casualties));
    FOR_EACH (item, scene->casualties) {
        struct incident *incident = map_get(&by_id, KEY((*item)->incident_id));
        (*item)->incident = (*item)->former = incident;
        if (incident)
            LIST_ADD(batch->arena, incident->deaths, *item);
    }

    TRY(state_get(batch->db, last_incident_key, &scene->last_incident_id));
    wipes->last_stored_incident_id = scene->last_incident_id;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT MAX(id), MAX(incident_id), (SELECT MAX(id) FROM hearsay_incidents) FROM hearsay_deaths"));
    wipes->last_casualty_id = row_int(rows.items, 0);
    scene->last_incident_id =
        MAX(scene->last_incident_id, MAX(row_int(rows.items, 1), row_int(rows.items, 2)));
    return 0;
}

/* A closed incident that has changed is open again, until the job has seen whether it owes a report. */
static int store(struct batch *batch, void *state)
{
    const struct wipes *wipes = state;
    const struct scene *scene = &wipes->scene;
    id_list dissolved = {0};
    struct bulk rows = bulk_upsert(
        batch->db, batch->arena,
        "INSERT INTO hearsay_incidents (id, state, was_closed, opened_at, latest_at, closes_at, " PLACE_COLUMNS
        ") VALUES",
        "state, was_closed, opened_at, latest_at, closes_at, zone, x, y, z, place");
    FOR_EACH (item, scene->incidents) {
        const struct incident *incident = *item;
        if (incident->dissolved) {
            LIST_ADD(batch->arena, dissolved, incident->id);
        } else if (incident->changed) {
            const struct casualty *first = incident->deaths.items[0];
            struct verdict verdict =
                verdict_on(batch->arena, incident->deaths, wipes->victories, batch->settings);
            bool stands = incident->was_closed || verdict.is_wipe;
            bulk_add(&rows, incident->id, stands ? "open" : "averted", incident->was_closed,
                     db_time(first->at), db_time(LIST_LAST(incident->deaths)->at),
                     db_time(closing_time(incident, batch->settings) + verdict.grace),
                     PLACE_VALUES(first->place));
        }
    }
    TRY(bulk_finish(&rows));
    if (dissolved.count)
        TRY(db_exec(batch->db, "DELETE FROM hearsay_incidents WHERE id IN (?)", dissolved));
    if (scene->last_incident_id != wipes->last_stored_incident_id)
        TRY(state_set(batch->db, last_incident_key, scene->last_incident_id));
    TRY(victories_store(batch, wipes->victories));
    return casualties_store(batch, scene->casualties);
}

/* Once no late row can make wipes of them, their deaths are loose ones again. Victories go when no
 * incident that they bear on can change. */
static int drop_averted(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 200 };
    id_list ids = {0};
    int64_t span = longest_influence(batch->settings);
    TRY(db_exec(batch->db, "DELETE FROM hearsay_victories WHERE happened_at < ?",
                db_time(feed_time - 2 * span)));
    TRY(db_query_ids(
        batch->db, batch->arena, &ids,
        "SELECT id FROM hearsay_incidents FORCE INDEX (by_state) WHERE state = 'averted' AND closes_at < ? LIMIT ?",
        db_time(feed_time - regrouping_reach(batch->settings) / 2), (int)STEP));
    if (!ids.count)
        return 0;
    TRY(db_exec(batch->db, "UPDATE hearsay_deaths SET incident_id = 0 WHERE incident_id IN (?)", ids));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_incidents WHERE id IN (?)", ids));
    return ids.count == STEP;
}

static int recall(struct batch *batch, int64_t before, int64_t most, fact_list *past)
{
    id_list incidents = {0};
    TRY(db_query_ids(
        batch->db, batch->arena, &incidents,
        "SELECT DISTINCT i.id FROM hearsay_characters c STRAIGHT_JOIN hearsay_deaths d ON d.persona = c.persona"
        " STRAIGHT_JOIN hearsay_incidents i ON i.id = incident_id WHERE c.bot = FALSE AND state = 'closed' AND latest_at < ?"
        " ORDER BY i.id DESC LIMIT ?",
        db_time(before), most));
    struct sql condition = sql_new(batch->db, batch->arena);
    casualty_list deaths = {0};
    sql_add(&condition, "incident_id IN (?)", incidents);
    TRY(casualties_load(batch, condition, &deaths));
    for (size_t first = 0, end = 1; end <= deaths.count; end++) {
        if (end < deaths.count && deaths.items[end]->incident_id == deaths.items[first]->incident_id)
            continue;
        LIST_ADD(batch->arena, *past,
                 wipe_as_fact(batch->arena, (casualty_list){deaths.items + first, end - first}));
        first = end;
    }
    return 0;
}

/* When a character is gone, the incidents stay, but must not count as the next holder's. */
HANDLER(wipe, .recall = recall,
        .tables = "hearsay_incidents hearsay_deaths hearsay_wipe_reports hearsay_victories",
        .facts = wipe_facts, .on = HOOKS({"death", fold}, {"kill", fold}), .state_size = sizeof(struct wipes),
        .load = load, .store = store,
        .jobs = JOBS({"close incidents", SECOND, close_incidents},
                     {"drop averted incidents", MINUTE, drop_averted},
                     {"prune deaths", 10 * MINUTE, casualties_prune}),
        .lookups = wipe_lookups, .past = PAST({"hearsay_wipe_reports", "closed_at < @start"}),
        .counts = COUNTS({"incidents", "Wipes.",
                          "hearsay_incidents FORCE INDEX (PRIMARY) WHERE state <> 'averted'", "id"}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_deaths", "persona", DISOWN_ROWS},
                                           {"hearsay_wipe_reports", "persona"}));
