/* A bot who likes a human greets them at login. It also writes to them, and invites them out. */
#include "handlers/friend/friend.h"

#include "core/random.h"
#include "handlers/handler.h"
#include "knowledge/helpers/remark.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/relations.h"

#define BETWEEN_GREETINGS (6 * HOUR)

int friends_online(struct batch *batch, const struct character *human, int64_t at, character_list *friends)
{
    character_list all, online;
    id_list personas = {0};
    TRY(friends_of(batch->db, batch->arena, persona_of(human), &all));
    FOR_EACH (friend, all)
        LIST_ADD(batch->arena, personas, persona_of(friend));
    TRY(crowd_online(batch->db, batch->arena, personas, &online));
    *friends = (character_list){0};
    size_t first = (size_t)(random_mix(persona_of(human), (uint64_t)(at / HOUR)) >> 1);
    for (size_t i = 0; i < online.count; i++)
        LIST_ADD(batch->arena, *friends, online.items[(first + i) % online.count]);
    return 0;
}

/* It reads how bots feel, which earlier events change. */
static bool is_arrival(const struct batch *batch, const struct event *event)
{
    return event_is(event, "login") && !event->actor->bot && event->audience == AUDIENCE_PUBLIC &&
           is_fresh(batch, event);
}

static int greet(struct batch *batch, const struct event *login)
{
    character_list friends;
    int peace = wants_peace(batch->db, login->actor);
    TRY(peace);
    TRY(friends_online(batch, login->actor, login->at, &friends));
    if (peace || !friends.count ||
        !batch_rested(batch, "greeted", persona_of(login->actor), login->at, BETWEEN_GREETINGS))
        return 0;
    /* After the loading screen, and the news. */
    struct remark remark = {login,
                            login->actor,
                            .channel = {COMMAND_WHISPER},
                            .delay = 10 * SECOND,
                            .topic = "friend.greeting",
                            .slots = NO_SLOTS,
                            .is_verbatim = true};
    friends.count = 1;
    TRY(speakers_load(batch->db, batch->arena, friends, login->actor, &remark.speakers));
    return remark_make(batch, remark);
}

static int store(struct batch *batch, void *state)
{
    FOR_EACH (event, batch->events)
        if (is_arrival(batch, event))
            TRY(greet(batch, event));
    return plot_hear(batch, state);
}

HANDLER(friend, .stage = STAGE_SPEECH, .plot = &invitation,
        .facts = ARRAY_OF(struct fact_kind, {"outing", .importance = 5, .approval = 4}),
        .on = HOOKS({"login", .is_alone = is_arrival}, {"zone"}, {"kill"}), .store = store,
        .jobs = PLOT_JOBS({"write letters", 10 * MINUTE, write_letters, .waits_for_backlog = true}));
