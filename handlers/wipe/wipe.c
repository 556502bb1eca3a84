/* Finds deaths that belong together, and gathers them into incidents. Only the deaths' own times and
 * places decide that. Closing an incident is what sends its reports, in closing.c. */
#include "core/bulk.h"
#include "handlers/wipe/casualty.h"
#include "handlers/wipe/closing.h"

struct incident {
    uint64_t id;
    int64_t opened_at, latest_at;
    struct place place; /* of the first death */
    bool changed;
};

struct scene {
    LIST_OF(struct incident) incidents; /* in id order */
    casualty_list casualties;           /* this batch's, and earlier ones that are in no incident */
    casualty_list nearby;               /* scratch */
    int64_t last_incident_id, last_casualty_id;
};

static bool counts(const struct event *event)
{
    return event->kind == EVENT_DEATH && !event->place.battleground;
}

static bool within(const struct place *a, const struct place *b, int64_t yards)
{
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return a->map == b->map && a->instance == b->instance &&
           dx * dx + dy * dy + dz * dz <= (double)(yards * yards);
}

static int64_t closing_time(const struct incident *incident, const struct settings *settings)
{
    return MIN(incident->latest_at + settings->wipe_window, incident->opened_at + settings->wipe_longest);
}

/* A row that comes late may hold a death from just before the first one known. */
static bool belongs(const struct casualty *casualty, const struct incident *incident,
                    const struct settings *settings)
{
    int64_t earliest = MIN(incident->opened_at, incident->latest_at - settings->wipe_window);
    return casualty->at >= earliest && casualty->at <= closing_time(incident, settings) &&
           within(&casualty->place, &incident->place, settings->wipe_yards);
}

static void join(struct casualty *casualty, struct incident *incident)
{
    casualty->incident_id = incident->id;
    casualty->changed = incident->changed = true;
    incident->latest_at = MAX(incident->latest_at, casualty->at);
    if (casualty->at < incident->opened_at) {
        incident->opened_at = casualty->at;
        incident->place = casualty->place;
    }
}

/* Each death that joins moves the deadline, which may let in another whose row came early. */
static void gather(struct scene *scene, struct incident *incident, const struct settings *settings)
{
    for (int64_t reached = NEVER; reached != incident->latest_at;) {
        reached = incident->latest_at;
        FOR_EACH (item, scene->casualties)
            if (!(*item)->incident_id && (*item)->at >= incident->opened_at &&
                belongs(*item, incident, settings))
                join(*item, incident);
    }
}

static bool has_victim(const uint64_t *personas, int64_t count, uint64_t persona)
{
    for (int64_t i = 0; i < count; i++)
        if (personas[i] == persona)
            return true;
    return false;
}

/* Whether enough different characters, or a whole party, died near `first` in the window that it opens.
 * With no `first`, whether that could hold for any part of the list. */
static bool enough_dead(struct casualty *const *from, struct casualty *const *end,
                        const struct casualty *first, const struct party *party,
                        const struct settings *settings)
{
    uint64_t victims[LARGEST_PARTY];
    int64_t count = 0, of_party = 0;
    for (; from < end; from++) {
        const struct casualty *next = *from;
        if (first && (next->at > first->at + settings->wipe_window ||
                      !within(&next->place, &first->place, settings->wipe_yards)))
            continue;
        if (has_victim(victims, count, next->persona))
            continue;
        victims[count++] = next->persona;
        of_party += next->party.size == party->size && next->party.id == party->id;
        if (count >= settings->wipe_victims ||
            (party->size >= settings->wipe_smallest_party && of_party >= party->size))
            return true;
    }
    return false;
}

static int by_time(const void *left, const void *right)
{
    const struct casualty *a = *(struct casualty *const *)left, *b = *(struct casualty *const *)right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->id, b->id);
}

/* The first death of a wipe that `latest` has just completed, or NULL. */
static struct casualty *find_opening(struct batch *batch, struct scene *scene, const struct casualty *latest)
{
    const struct settings *settings = batch->settings;
    scene->nearby.count = 0;
    FOR_EACH (item, scene->casualties)
        if (!(*item)->incident_id && llabs((*item)->at - latest->at) <= settings->wipe_window &&
            within(&(*item)->place, &latest->place, 2 * settings->wipe_yards))
            LIST_ADD(batch->arena, scene->nearby, *item);

    struct casualty **end = scene->nearby.items + scene->nearby.count;
    if (!enough_dead(scene->nearby.items, end, NULL, &latest->party, settings))
        return NULL;
    LIST_SORT(scene->nearby, by_time);
    FOR_EACH (first, scene->nearby)
        if ((*first)->at <= latest->at && within(&(*first)->place, &latest->place, settings->wipe_yards) &&
            enough_dead(first, end, *first, &latest->party, settings))
            return *first;
    return NULL;
}

static struct incident *incident_for(struct batch *batch, struct scene *scene, struct casualty *casualty)
{
    FOR_EACH (incident, scene->incidents) {
        if (belongs(casualty, incident, batch->settings)) {
            join(casualty, incident);
            return incident;
        }
    }
    struct casualty *first = find_opening(batch, scene, casualty);
    if (!first)
        return NULL;
    struct incident raised = {(uint64_t)++scene->last_incident_id, first->at, first->at, first->place, true};
    LIST_ADD(batch->arena, scene->incidents, raised);
    return &LIST_LAST(scene->incidents);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct scene *scene = state;
    if (!counts(event))
        return;
    struct casualty *casualty = casualty_from_event(batch->arena, event, (uint64_t)++scene->last_casualty_id);
    LIST_ADD(batch->arena, scene->casualties, casualty);
    struct incident *incident = incident_for(batch, scene, casualty);
    if (incident)
        gather(scene, incident, batch->settings);
}

/* Closed incidents are loaded too: a death that reaches us late still belongs where it happened. */
static int load(struct batch *batch, void *state)
{
    struct scene *scene = state;
    int64_t earliest = INT64_MAX, latest = NEVER;
    FOR_EACH (event, batch->events) {
        if (counts(event)) {
            earliest = MIN(earliest, event->at);
            latest = MAX(latest, event->at);
        }
    }
    if (latest == NEVER)
        return 0;
    struct db_value reach = db_time(latest + batch->settings->wipe_window + batch->settings->wipe_longest);

    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, opened_at, latest_at, " PLACE_COLUMNS
                 " FROM hearsay_incidents FORCE INDEX (by_state)"
                 " WHERE state IN ('open', 'closed') AND closes_at BETWEEN ? AND ? ORDER BY id",
                 db_time(earliest), reach));
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, scene->incidents,
                 (struct incident){row_uint(row, 0), row_time(row, 1), row_time(row, 2),
                                   place_from_row(row, 3), false});

    struct sql loose = sql_new(batch->db, batch->arena);
    sql_add(&loose, "incident_id = 0 AND happened_at BETWEEN ? AND ?",
            db_time(earliest - batch->settings->wipe_window), reach);
    TRY(casualties_load(batch, loose, &scene->casualties));

    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT (SELECT MAX(id) FROM hearsay_incidents), (SELECT MAX(id) FROM hearsay_deaths)"));
    scene->last_incident_id = row_int(rows.items, 0);
    scene->last_casualty_id = row_int(rows.items, 1);
    return 0;
}

/* A closed incident that gained a death is open again, until the job has seen whether it owes a report. */
static int store(struct batch *batch, void *state)
{
    struct scene *scene = state;
    struct bulk rows = bulk_new(
        batch->db, batch->arena,
        "INSERT INTO hearsay_incidents (id, state, opened_at, latest_at, closes_at, " PLACE_COLUMNS
        ") VALUES ?"
        " ON DUPLICATE KEY UPDATE state = VALUES(state), opened_at = VALUES(opened_at),"
        " latest_at = VALUES(latest_at), closes_at = VALUES(closes_at), zone = VALUES(zone), x = VALUES(x),"
        " y = VALUES(y), z = VALUES(z), place = VALUES(place)");
    FOR_EACH (incident, scene->incidents)
        if (incident->changed)
            bulk_add(&rows, incident->id, "open", db_time(incident->opened_at), db_time(incident->latest_at),
                     db_time(closing_time(incident, batch->settings)), PLACE_VALUES(incident->place));
    TRY(bulk_finish(&rows));
    return casualties_store(batch, scene->casualties);
}

static bool enabled(const struct settings *settings)
{
    return settings->wipe_enabled;
}

const struct handler wipe_handler = {
    .name = "wipe",
    .enabled = enabled,
    .state_size = sizeof(struct scene),
    .load = load,
    .fold = fold,
    .store = store,
    .jobs = (const struct job[]){{"close incidents", SECOND, close_incidents},
                                 {"prune deaths", 10 * MINUTE, casualties_prune},
                                 {0}},
};
