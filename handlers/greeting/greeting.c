/* Tells a human at login what happened while they were away: from facts, never from what bots believe. */
#include "handlers/handler.h"
#include "knowledge/helpers/notice.h"
#include "knowledge/people/readers.h"

enum { MOST_ITEMS = 4 };

/* By this the script knows to hold the notice until the loading screen is gone. */
static const char subject[] = "greeting";

struct arrival {
    const struct event *login;
    int64_t left_at; /* NEVER for their first */
};

struct arrivals {
    struct players players;
    LIST_OF(struct arrival) to_greet;
};

/* What concerns them comes first, since the rest is cut. */
static int write_digest(struct notice *notice, int64_t left_at)
{
    enum { ANY_NEWS = 4, BIG_NEWS = 6, BIGGEST_NEWS = 10 }; /* importances */
    struct occasion occasion = {FOR_GREETING, notice->batch, notice->cause->actor, .notice = notice,
                                .left_at = left_at};
    notice_add(notice, "greeting.away",
               SLOTS({"player", notice->cause->actor->name}, {"time", notice_time_since(notice, left_at)}));
    TRY(occasion_gather(&occasion));

    /* What has just had a line may have a plain kill for its fact, which is no news on top of it. */
    const char *story;
    TRY(occasion_find_news(&occasion, 0, notice->lines.count > 1 ? BIG_NEWS : ANY_NEWS, BIGGEST_NEWS,
                           &story));
    notice->rank = 60;
    if (story)
        notice_add(notice, "greeting.news", SLOTS({"story", story}));
    notice->lines.count = notice->lines.count > 1 ? notice->lines.count : 0;
    return 0;
}

static bool is_visit(const struct event *event)
{
    return (event_is(event, "login") || event_is(event, "logout")) && !event->actor->bot;
}

static int load(struct batch *batch, void *state)
{
    struct arrivals *arrivals = state;
    id_list personas = {0};
    FOR_EACH (event, batch->events)
        if (is_visit(event))
            LIST_ADD(batch->arena, personas, persona_of(event->actor));
    return players_load(batch->db, batch->arena, personas, &arrivals->players);
}

/* After a crash there is no logout, and so no telling what they have missed. */
static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct arrivals *arrivals = state;
    if (!is_visit(event))
        return;
    struct player *player = player_with(&arrivals->players, persona_of(event->actor));
    if (event_is(event, "logout")) {
        player->logout_at = MAX(player->logout_at, event->at);
        return;
    }
    bool is_first = player->login_at == NEVER && player->logout_at == NEVER;
    bool was_away = player->logout_at != NEVER && player->logout_at >= player->login_at &&
                    event->at - player->logout_at >= batch->settings->greeting_absence;
    player->login_at = MAX(player->login_at, event->at);
    if ((is_first || was_away) && batch->settings->greeting_enabled && !player->quiet &&
        is_fresh(batch, event))
        LIST_ADD(batch->arena, arrivals->to_greet, (struct arrival){event, player->logout_at});
}

/* A greeting reads other handlers' tables, and an announcement goes by who is online. */
static bool is_alone(const struct batch *batch, const struct event *event)
{
    (void)batch;
    return is_visit(event);
}

static int store(struct batch *batch, void *state)
{
    struct arrivals *arrivals = state;
    FOR_EACH (arrival, arrivals->to_greet) {
        const struct character *who = arrival->login->actor;
        struct notice notice = {batch, arrival->login, player_with(&arrivals->players, persona_of(who)),
                                subject, .most_lines = 1 + MOST_ITEMS};
        ADDRESSING((struct addressing){language_chosen(batch, notice.reader->language), .you = who->name});
        if (arrival->left_at == NEVER)
            notice_add(&notice, "greeting.first", SLOTS({"player", who->name}));
        else
            TRY(write_digest(&notice, arrival->left_at));
        notice_send(&notice);
    }
    return players_store(batch->db, batch->arena, &arrivals->players);
}

/* It notes who comes and goes even while greetings are off, so that the first one after that is true. */
HANDLER(greeting, .stage = STAGE_SPEECH, .is_always_on = true,
        .on = HOOKS({"login", fold, .is_alone = is_alone}, {"logout", fold, .is_alone = is_alone}),
        .state_size = sizeof(struct arrivals), .load = load, .store = store);
