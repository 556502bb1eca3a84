#include "handlers/wipe/grouping.h"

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
    int64_t opened_at = incident->deaths.items[0]->at, latest_at = LIST_LAST(incident->deaths)->at;
    return MAX(latest_at, MIN(latest_at + settings->wipe_window, opened_at + settings->wipe_longest));
}

/* How far after a late death the others are grouped again. */
static int64_t horizon(const struct settings *settings)
{
    return settings->wipe_longest + longest_lull(settings);
}

int64_t regrouping_reach(const struct settings *settings)
{
    return 2 * horizon(settings);
}

/* A boss takes its time over a party, and the dead stay dead meanwhile. */
static bool is_of_one_boss_fight(const struct casualty *earlier, const struct casualty *later,
                                 const struct settings *settings)
{
    return later->by_boss && later->party.size && earlier->party.size &&
           earlier->party.id == later->party.id && later->at <= earlier->at + longest_lull(settings);
}

/* One who falls to the boss a second time, after a lull, has begun another try. */
static bool belongs(const struct casualty *casualty, const struct incident *incident,
                    const struct settings *settings)
{
    const struct casualty *first = incident->deaths.items[0];
    if (!places_within(&casualty->place, &first->place, settings->wipe_yards))
        return false;
    if (casualty->at <= closing_time(incident, settings))
        return true;
    if (casualty->at > first->at + settings->wipe_longest || has_fallen(casualty->persona, incident->deaths))
        return false;
    FOR_EACH (death, incident->deaths)
        if (is_of_one_boss_fight(*death, casualty, settings))
            return true;
    return false;
}

static void join(struct scene *scene, struct casualty *casualty, struct incident *incident)
{
    casualty->incident = incident;
    LIST_ADD(scene->arena, incident->deaths, casualty);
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
        if (first && !places_within(&next->place, &first->place, settings->wipe_yards))
            continue;
        bool in_party = party.size >= settings->wipe_smallest_party && next->party.size == party.size &&
                        next->party.id == party.id;
        if (count_head(&all, next->persona) >= settings->wipe_victims ||
            (in_party && count_head(&of_party, next->persona) >= party.size))
            return true;
    }
    return false;
}

/* The earliest of these loose deaths that opens a wipe which `latest` completes; or NULL. */
static struct casualty **find_opening(casualty_list loose, const struct casualty *latest,
                                      const struct settings *settings)
{
    struct casualty **end = loose.items + loose.count;
    if (!loose.count || !enough_dead(loose.items, end, NULL, latest->party, settings))
        return NULL;
    LIST_SORT(loose, by_time);
    FOR_EACH (first, loose)
        if (places_within(&(*first)->place, &latest->place, settings->wipe_yards) &&
            enough_dead(first, end, *first, latest->party, settings))
            return first;
    return NULL;
}

static bool raise_incident(struct scene *scene, casualty_list loose, const struct casualty *latest)
{
    struct casualty **first = find_opening(loose, latest, scene->settings);
    if (!first)
        return false;
    struct incident *incident = ARENA_NEW(scene->arena, struct incident);
    LIST_ADD(scene->arena, scene->raised, incident);
    for (struct casualty **next = first; next < loose.items + loose.count; next++)
        if (places_within(&(*next)->place, &(*first)->place, scene->settings->wipe_yards))
            join(scene, *next, incident);
    return true;
}

/* The rule itself. Of two incidents that would take the death, the older does. */
static void place_in_order(struct scene *scene, struct casualty *casualty)
{
    const struct settings *settings = scene->settings;
    struct incident *incident = NULL;
    casualty->is_pending = false;
    LIST_ADD(scene->arena, scene->placed, casualty);
    scene->nearby.count = scene->by_the_boss.count = 0;
    FOR_EACH (item, scene->placed) {
        struct incident *its = (*item)->incident;
        bool is_recent = (*item)->at >= casualty->at - settings->wipe_window,
             is_of_its_fight = is_of_one_boss_fight(*item, casualty, settings);
        if (!(is_recent || is_of_its_fight) ||
            !places_within(&(*item)->place, &casualty->place, 2 * settings->wipe_yards))
            continue;
        if (!its && is_recent)
            LIST_ADD(scene->arena, scene->nearby, *item);
        if (!its && is_of_its_fight && (*item)->by_boss)
            LIST_ADD(scene->arena, scene->by_the_boss, *item);
        if (its && its != incident && belongs(casualty, its, settings) &&
            (!incident || by_time(its->deaths.items, incident->deaths.items) < 0))
            incident = its;
    }
    if (incident)
        join(scene, casualty, incident);
    else if (!raise_incident(scene, scene->nearby, casualty))
        raise_incident(scene, scene->by_the_boss, casualty);
}

static void look_around(struct scene *scene, const struct casualty *newest)
{
    int64_t from = newest->at - longest_lull(scene->settings), to = newest->at + horizon(scene->settings);
    scene->placed.count = scene->later.count = 0;
    FOR_EACH (item, scene->casualties) {
        struct casualty *other = *item;
        if (other->at < from || other->at > to || other->place.map != newest->place.map ||
            other->place.instance != newest->place.instance)
            continue;
        if (other->at <= newest->at)
            LIST_ADD(scene->arena, scene->placed, other);
        else
            LIST_ADD(scene->arena, scene->later, other);
    }
}

/* Placing a death touches those up to two radii away, so two that are four apart may vie for the same. */
static bool may_interact(const struct casualty *a, const struct casualty *b, const struct settings *settings)
{
    return llabs(a->at - b->at) <=
               (a->by_boss || b->by_boss ? longest_lull(settings) : settings->wipe_window) &&
           places_within(&a->place, &b->place, 4 * settings->wipe_yards);
}

static void add_pending(struct scene *scene, struct casualty *casualty)
{
    casualty->is_pending = true;
    LIST_ADD(scene->arena, scene->pending, casualty);
}

/* The new death, and the later ones that a chain of such pairs ties to it. */
static void gather_pending(struct scene *scene, struct casualty *newest)
{
    scene->pending.count = 0;
    add_pending(scene, newest);
    for (size_t reached = 0; reached < scene->pending.count; reached++) {
        size_t left = 0;
        FOR_EACH (other, scene->later) {
            if (may_interact(scene->pending.items[reached], *other, scene->settings))
                add_pending(scene, *other);
            else
                scene->later.items[left++] = *other;
        }
        scene->later.count = left;
    }
    LIST_SORT(scene->pending, by_time);
}

static bool was_raised_by(const struct incident *incident, int64_t at, const struct settings *settings)
{
    struct casualty *const *first = incident->deaths.items;
    if ((*first)->at < at - longest_lull(settings))
        return true;
    FOR_EACH (death, incident->deaths)
        if ((*death)->at <= at && enough_dead(first, death + 1, NULL, (*death)->party, settings))
            return true;
    return false;
}

/* Puts the incident back as it was at that time. If it was yet to be raised it keeps its list, for heir_of.
 */
static void rewind_incident(struct scene *scene, struct incident *incident, int64_t at)
{
    incident->dissolved = !was_raised_by(incident, at, scene->settings);
    size_t earlier = 0;
    FOR_EACH (item, incident->deaths) {
        struct casualty *death = *item;
        earlier += death->at <= at;
        if (incident->dissolved || death->at > at)
            death->incident = NULL;
        if (death->at > at && !death->is_pending)
            add_pending(scene, death);
    }
    if (incident->dissolved)
        LIST_ADD(scene->arena, scene->undone, incident);
    else
        incident->deaths.count = earlier;
}

/* Whichever now has most of the dissolved incident's deaths. */
static struct incident *heir_of(const struct incident *dissolved)
{
    struct incident *heir = NULL;
    FOR_EACH (death, dissolved->deaths)
        if ((*death)->incident)
            (*death)->incident->share = 0;
    FOR_EACH (death, dissolved->deaths) {
        struct incident *its = (*death)->incident;
        if (its && ++its->share > (heir ? heir->share : 0))
            heir = its;
    }
    return heir;
}

/* A new heir becomes the old incident, so that a late row does not renumber a wipe. */
static void bequeath(struct incident *dissolved)
{
    struct incident *heir = heir_of(dissolved);
    if (!heir)
        return;
    heir->was_closed |= dissolved->was_closed;
    if (heir->id)
        return;
    heir->dissolved = true;
    dissolved->dissolved = false;
    dissolved->was_closed = heir->was_closed;
    dissolved->deaths = heir->deaths;
    FOR_EACH (death, dissolved->deaths)
        (*death)->incident = dissolved;
}

/* As when the tail of a long fight is cut off from it. */
static bool is_old_news(const struct incident *incident)
{
    size_t told = 0;
    FOR_EACH (death, incident->deaths)
        told += (*death)->former && (*death)->former->was_closed;
    return 2 * told > incident->deaths.count;
}

/* Numbers the new incidents, and marks what has to be stored. */
static void settle(struct scene *scene)
{
    FOR_EACH (incident, scene->raised)
        (*incident)->was_closed = is_old_news(*incident);
    FOR_EACH (incident, scene->undone)
        bequeath(*incident);
    FOR_EACH (incident, scene->raised) {
        if ((*incident)->dissolved)
            continue;
        (*incident)->id = (uint64_t)++scene->last_incident_id;
        LIST_ADD(scene->arena, scene->incidents, *incident);
    }
    FOR_EACH (item, scene->placed) {
        struct casualty *casualty = *item;
        if (casualty->incident == casualty->former)
            continue;
        if (casualty->former)
            casualty->former->changed = true;
        if (casualty->incident)
            casualty->incident->changed = true;
        casualty->former = casualty->incident;
        casualty->incident_id = casualty->incident ? casualty->incident->id : 0;
        casualty->changed = true;
    }
}

void scene_add(struct scene *scene, struct casualty *casualty)
{
    scene->undone.count = scene->raised.count = 0;
    look_around(scene, casualty);
    LIST_ADD(scene->arena, scene->casualties, casualty);
    gather_pending(scene, casualty);
    for (size_t i = 0; i < scene->pending.count; i++)
        if (scene->pending.items[i]->incident)
            rewind_incident(scene, scene->pending.items[i]->incident, casualty->at);
    LIST_SORT(scene->pending, by_time);
    FOR_EACH (item, scene->pending)
        place_in_order(scene, *item);
    settle(scene);
}
