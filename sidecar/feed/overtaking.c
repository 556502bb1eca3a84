#include "sidecar/feed/overtaking.h"

#include "knowledge/stories/episode.h"

enum { CHARACTER, CREATURE };
typedef LIST_OF(struct map_key) key_list;

/* Two events that have none of these in common give the same results in either order. */
static key_list subjects_of(struct arena *arena, const struct event *event)
{
    key_list subjects = {0};
    character_pointers everyone = event_cast(arena, event);
    FOR_EACH (who, everyone)
        LIST_ADD(arena, subjects, PAIR_KEY(CHARACTER, (*who)->guid));
    if (event->creature)
        LIST_ADD(arena, subjects, PAIR_KEY(CREATURE, event->creature->entry));
    return subjects;
}

/* Anyone's event may move a story on, and so be filed under its human. */
static int is_in_a_story(struct batch *batch, id_list guids)
{
    episode_list episodes;
    TRY(episodes_live(batch->db, batch->arena, NULL, false, &episodes));
    FOR_EACH (episode, episodes)
        if (ids_have(guids, episode->human.guid))
            return 1;
    return 0;
}

/* An event waits if it shares a subject with one that does. Only a fresh one gains by going ahead, so a
 * backlog keeps its order. */
int overtaking_sift(struct batch *batch, id_list guids, claim *rows)
{
    int all_wait = is_in_a_story(batch, guids);
    TRY(all_wait);
    struct map waiting = {0};
    FOR_EACH (guid, guids)
        map_put(batch->arena, &waiting, PAIR_KEY(CHARACTER, *guid), guid);

    claim ahead = {0};
    for (size_t i = 0; i < rows->count && !all_wait; i++) {
        struct claimed_row *row = &rows->items[i];
        batch->events.count = 0;
        claim_parse((claim){row, 1, 1}, batch);
        const struct event *event = batch->events.count ? batch->events.items : NULL;
        key_list subjects = event ? subjects_of(batch->arena, event) : (key_list){0};
        bool would_overtake = ahead.count < i;
        if (would_overtake && event && !is_fresh(batch, event))
            break;
        bool waits = would_overtake && !subjects.count;
        FOR_EACH (subject, subjects)
            waits |= map_get(&waiting, *subject) != NULL;
        if (!waits) {
            LIST_ADD(batch->arena, ahead, *row);
            continue;
        }
        FOR_EACH (subject, subjects)
            map_put(batch->arena, &waiting, *subject, row);
    }
    *rows = ahead;
    return 0;
}
