#include "handlers/companion/history.h"

#include "pipeline/values.h"

#include <inttypes.h>
#include <xxhash.h>

static uint64_t human_in(const struct event *event)
{
    return persona_of(event_human(event));
}

static bool is_own_death(const struct event *event)
{
    return event_is(event, "death") && event_human(event) == event->target;
}

static const char *killer_in(const struct event *death)
{
    return death->creature ? death->creature->name : death->actor ? death->actor->name : NULL;
}

/* A count starts again when what it is `of` changes. */
struct tally {
    const char *name, *of;
};

static struct tally tally_for(struct arena *arena, const struct event *event)
{
    enum { KINDS_OF_PREY = 16 }; /* so that common creatures cost a few rows, and not one each */
    int64_t day = event->at / DAY;
    if (is_own_death(event) && killer_in(event))
        return (struct tally){event->creature
                                  ? arena_printf(arena, "deaths to creature %" PRIu32, event->creature->entry)
                                  : arena_printf(arena, "deaths to %" PRIu64, persona_of(event->actor)),
                              killer_in(event)};
    if (event_is(event, "kill") && event->creature->boss)
        return (struct tally){arena_printf(arena, "boss %" PRIu32, event->creature->entry)};
    if (event_is(event, "kill") && event->companions.count)
        return (struct tally){arena_printf(arena, "prey %" PRIu32, event->creature->entry % KINDS_OF_PREY),
                              arena_printf(arena, "%" PRIu32 " on %" PRId64, event->creature->entry, day)};
    if (event_is(event, "quest") && text_equal(event_text(event, "step"), "rewarded"))
        return (struct tally){"quests", arena_printf(arena, "on %" PRId64, day)};
    if (event_is(event, "zone") && event->place.instance)
        return (struct tally){arena_printf(arena, "visits %" PRIu32, event->place.zone)};
    return (struct tally){0};
}

/* Running back from the graveyard is no new visit. */
#define ONE_VISIT (3 * HOUR)

void history_count(struct batch *batch, const struct event *event)
{
    struct tally tally = tally_for(batch->arena, event);
    if (!tally.name ||
        (event_is(event, "zone") &&
         !batch_rested(batch, arena_printf(batch->arena, "entered %" PRIu32, event->place.zone),
                       human_in(event), event->at, ONE_VISIT)))
        return;
    struct value count = value_get(batch, tally.name, human_in(event));
    value_set(batch, tally.name, human_in(event),
              (struct value){text_equal(count.text, tally.of) ? count.number + 1 : 1, tally.of});
}

int64_t times_so_far(struct batch *batch, const struct event *event)
{
    struct tally tally = tally_for(batch->arena, event);
    return tally.name ? value_get(batch, tally.name, human_in(event)).number : 0;
}

/* A wipe's fact has only the name of its place. */
static const char *about_place(struct arena *arena, const char *what, const char *place)
{
    return arena_printf(arena, "%s in %" PRIx64, what, XXH64(place, place ? strlen(place) : 0, 0));
}

/* The text of what happened there on an earlier visit, or NULL. */
static const char *last_time(struct batch *batch, const struct event *event, const char *what)
{
    struct value value =
        value_get(batch, about_place(batch->arena, what, event->place.name), human_in(event));
    return event->at - value.number >= ONE_VISIT ? value.text : NULL;
}

static const char *with_bot(struct arena *arena, const struct character *bot)
{
    return arena_printf(arena, "with %" PRIu64, persona_of(bot));
}

static void note_company(struct batch *batch, const struct event *event, const struct character *bot)
{
    int64_t apart = time_apart(batch, event, bot);
    if (bot->bot && (apart < 0 || apart >= HOUR))
        value_set(batch, with_bot(batch->arena, bot), human_in(event), (struct value){event->at, bot->name});
}

/* The companions who have died in this fight. */
static id_list fallen_so_far(struct batch *batch, const struct event *event)
{
    struct value fallen = value_get(batch, "fallen", human_in(event));
    return ids_from_text(batch->arena, event->at - fallen.number < 30 * SECOND ? fallen.text : NULL);
}

bool is_party_falling(struct batch *batch, const struct event *event)
{
    return fallen_so_far(batch, event).count >
           MAX(MAX(event->companions.count, (size_t)event->party.size) / 2, 1U);
}

void history_move_on(struct batch *batch, const struct event *event)
{
    static const char *const mishaps[] = {"died", "wiped"};
    if (is_own_death(event) && killer_in(event)) {
        struct value death = {event->at, killer_in(event)};
        value_set(batch, "killed by", human_in(event), death);
        value_set(batch, about_place(batch->arena, "died", event->place.name), human_in(event), death);
    }
    if (event_is(event, "death") && is_companion(event, event->target)) {
        id_list fallen = fallen_so_far(batch, event);
        ids_add_once(batch->arena, &fallen, event->target->guid);
        value_set(batch, "fallen", human_in(event),
                  (struct value){event->at, ids_to_text(batch->arena, fallen)});
    }
    for (size_t i = 0; i < COUNT_OF(mishaps) && event_is(event, "zone"); i++)
        if (last_time(batch, event, mishaps[i]))
            value_set(batch, about_place(batch->arena, mishaps[i], event->place.name), human_in(event),
                      (struct value){0});
    if (event_is(event, "join") || event_is(event, "leave"))
        note_company(batch, event, event->target);
    FOR_EACH (companion, event->companions)
        if (!event_is(event, "kill"))
            note_company(batch, event, companion);
}

void history_note_wipe(struct batch *batch, void *state, const struct fact *wipe)
{
    (void)state;
    FOR_EACH (human, wipe->humans)
        if (ids_have(wipe->fallen, *human) && wipe->story.place)
            value_set(batch, about_place(batch->arena, "wiped", wipe->story.place), *human,
                      (struct value){wipe->at, ids_to_text(batch->arena, wipe->fallen)});
}

bool is_revenge(struct batch *batch, const struct event *event, const char *name)
{
    struct value death = value_get(batch, "killed by", human_in(event));
    return text_equal(death.text, name) && event->at - death.number < HOUR;
}

const char *killer_last_time(struct batch *batch, const struct event *event)
{
    return last_time(batch, event, "died");
}

const struct character *fellow_in_last_wipe(struct batch *batch, const struct event *event)
{
    id_list fallen = ids_from_text(batch->arena, last_time(batch, event, "wiped"));
    FOR_EACH (companion, event->companions)
        if (ids_have(fallen, persona_of(companion)))
            return companion;
    return NULL;
}

/* The name tells the bot from a later one with its guid. */
int64_t time_apart(struct batch *batch, const struct event *event, const struct character *bot)
{
    struct value together = value_get(batch, with_bot(batch->arena, bot), human_in(event));
    return text_equal(together.text, bot->name) ? MAX(event->at - together.number, 0) : -1;
}
