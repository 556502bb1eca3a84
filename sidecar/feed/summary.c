#include "sidecar/feed/summary.h"

#include <inttypes.h>

static const char *death_words(struct arena *arena, const struct death *death)
{
    const char *killer = death->by_creature    ? death->by_creature->name
                         : death->by_character ? death->by_character->name
                                               : NULL;
    return killer ? arena_printf(arena, "was killed by %s", killer) : "died";
}

struct summary summary_of(struct arena *arena, const struct event *event)
{
    const struct place *place = &event->place;
    const char *where = place->name       ? place->name
                        : place->is_given ? arena_printf(arena, "zone %" PRIu32, place->zone)
                                          : NULL;
    const struct act *act = &event->act;
    switch (event->kind) {
    case EVENT_KILL:
        return (struct summary){event->kill.killer.name,
                                arena_printf(arena, "killed %s", event->kill.victim.name), where};
    case EVENT_DEATH:
        return (struct summary){event->death.victim.name, death_words(arena, &event->death), where};
    case EVENT_LOGIN:
        return (struct summary){act->who.name, act->is_hidden ? "logged in unseen" : "logged in", where};
    case EVENT_LOGOUT:
        return (struct summary){act->who.name, act->is_hidden ? "logged out unseen" : "logged out", where};
    case EVENT_CHAT:
        return (struct summary){act->who.name, arena_printf(arena, "%s: %s", act->channel, act->text), where};
    case EVENT_COMMAND:
        return (struct summary){act->who.name, arena_printf(arena, "typed %s", act->text), where};
    case EVENT_CITY:
        break;
    }
    return (struct summary){.what = arena_printf(arena, "snapshot of %s", event->city)};
}
