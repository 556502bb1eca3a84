#include "handlers/wipe/grouping.h"

static bool within(const struct place *a, const struct place *b, int64_t yards)
{
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return a->map == b->map && a->instance == b->instance &&
           dx * dx + dy * dy + dz * dz <= (double)(yards * yards);
}

static int in_time_order(const struct casualty *a, const struct casualty *b)
{
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->id, b->id);
}

static int by_time(const void *left, const void *right)
{
    return in_time_order(*(struct casualty *const *)left, *(struct casualty *const *)right);
}

int64_t closing_time(const struct incident *incident, const struct settings *settings)
{
    return MIN(incident->latest_at + settings->wipe_window, incident->opened_at + settings->wipe_longest);
}

int64_t regrouping_reach(const struct settings *settings)
{
    return 3 * (settings->wipe_longest + settings->wipe_window);
}

static bool belongs(const struct casualty *casualty, const struct incident *incident,
                    const struct settings *settings)
{
    return !incident->dissolved && casualty->at >= incident->opened_at &&
           casualty->at <= closing_time(incident, settings) &&
           within(&casualty->place, &incident->place, settings->wipe_yards);
}

static void join(struct casualty *casualty, struct incident *incident)
{
    casualty->incident_id = incident->id;
    casualty->changed = incident->changed = true;
    incident->latest_at = MAX(incident->latest_at, casualty->at);
}

/* Counts different characters, up to the size of a raid. */
struct headcount {
    uint64_t personas[LARGEST_PARTY];
    int64_t count;
};

static int64_t count_head(struct headcount *heads, uint64_t persona)
{
    if (heads->count < LARGEST_PARTY &&
        !ids_have((id_list){heads->personas, (size_t)heads->count, LARGEST_PARTY}, persona))
        heads->personas[heads->count++] = persona;
    return heads->count;
}

/* Whether enough different characters, or all of the party, are among these deaths: those near `first`,
 * or with NULL all of them. */
static bool enough_dead(struct casualty *const *from, struct casualty *const *end,
                        const struct casualty *first, struct party party, const struct settings *settings)
{
    struct headcount all = {0}, of_party = {0};
    for (; from < end; from++) {
        const struct casualty *next = *from;
        if (first && !within(&next->place, &first->place, settings->wipe_yards))
            continue;
        bool in_party = party.size >= settings->wipe_smallest_party && next->party.size == party.size &&
                        next->party.id == party.id;
        if (count_head(&all, next->persona) >= settings->wipe_victims ||
            (in_party && count_head(&of_party, next->persona) >= party.size))
            return true;
    }
    return false;
}

/* The earliest death that opens a wipe which `latest` completes, as a place in scene->nearby; or NULL. */
static struct casualty **find_opening(struct scene *scene, const struct casualty *latest)
{
    const struct settings *settings = scene->settings;
    scene->nearby.count = 0;
    FOR_EACH (item, scene->casualties)
        if (!(*item)->incident_id && !(*item)->set_apart &&
            (*item)->at >= latest->at - settings->wipe_window && in_time_order(*item, latest) <= 0 &&
            within(&(*item)->place, &latest->place, 2 * settings->wipe_yards))
            LIST_ADD(scene->arena, scene->nearby, *item);

    struct casualty **end = scene->nearby.items + scene->nearby.count;
    if (!enough_dead(scene->nearby.items, end, NULL, latest->party, settings))
        return NULL;
    LIST_SORT(scene->nearby, by_time);
    FOR_EACH (first, scene->nearby)
        if (within(&(*first)->place, &latest->place, settings->wipe_yards) &&
            enough_dead(first, end, *first, latest->party, settings))
            return first;
    return NULL;
}

/* A dissolved incident hands its id on, so that a late row does not renumber a wipe. */
static struct incident *new_incident(struct scene *scene)
{
    FOR_EACH (incident, scene->incidents)
        if (incident->is_spare)
            return incident;
    LIST_ADD(scene->arena, scene->incidents, (struct incident){.id = (uint64_t)++scene->last_incident_id});
    return &LIST_LAST(scene->incidents);
}

static void place_in_order(struct scene *scene, struct casualty *casualty)
{
    FOR_EACH (incident, scene->incidents) {
        if (belongs(casualty, incident, scene->settings)) {
            join(casualty, incident);
            return;
        }
    }
    struct casualty **first = find_opening(scene, casualty);
    if (!first)
        return;
    struct incident *incident = new_incident(scene);
    *incident = (struct incident){
        .id = incident->id, .opened_at = (*first)->at, .latest_at = (*first)->at, .place = (*first)->place};
    for (struct casualty **next = first; next < scene->nearby.items + scene->nearby.count; next++)
        if (within(&(*next)->place, &incident->place, scene->settings->wipe_yards))
            join(*next, incident);
}

static bool follows(const struct casualty *other, const struct casualty *late, int64_t time, int64_t yards)
{
    return other->at > late->at && other->at <= late->at + time && within(&other->place, &late->place, yards);
}

/* Undoes what was decided after the late death, near it, and returns the deaths that are to be placed again.
 */
static casualty_list undo_after(struct scene *scene, const struct casualty *late)
{
    const struct settings *settings = scene->settings;
    int64_t time = settings->wipe_longest + settings->wipe_window, yards = 3 * settings->wipe_yards;
    id_list affected = {0};
    FOR_EACH (item, scene->casualties)
        if ((*item)->incident_id && follows(*item, late, time, yards))
            ids_add_once(scene->arena, &affected, (*item)->incident_id);
    FOR_EACH (incident, scene->incidents)
        if (ids_have(affected, incident->id))
            incident->dissolved = incident->is_spare = true;

    casualty_list again = {0};
    FOR_EACH (item, scene->casualties) {
        struct casualty *casualty = *item;
        bool was_grouped = ids_have(affected, casualty->incident_id);
        if (was_grouped || casualty == late || follows(casualty, late, time, yards))
            LIST_ADD(scene->arena, again, casualty);
        /* Loose deaths from before the window are loaded in some batches and not in others. */
        casualty->set_apart = !casualty->incident_id && casualty->at < late->at - settings->wipe_window;
        casualty->changed |= was_grouped;
        casualty->incident_id = was_grouped ? 0 : casualty->incident_id;
    }
    LIST_SORT(again, by_time);
    return again;
}

void scene_add(struct scene *scene, struct casualty *casualty)
{
    bool is_late = false;
    FOR_EACH (item, scene->casualties)
        is_late |= follows(*item, casualty, scene->settings->wipe_window, 2 * scene->settings->wipe_yards);
    LIST_ADD(scene->arena, scene->casualties, casualty);
    if (!is_late) {
        place_in_order(scene, casualty);
        return;
    }

    casualty_list again = undo_after(scene, casualty);
    FOR_EACH (item, again)
        place_in_order(scene, *item);
    FOR_EACH (item, scene->casualties)
        (*item)->set_apart = false;
    FOR_EACH (incident, scene->incidents)
        incident->is_spare = false;
}
