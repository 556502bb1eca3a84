#include "core/error.h"
#include "core/text.h"
#include "core/units.h"
#include "pool/coordinator/state.h"

static int read_pauses(const char *setting, int64_t *pauses, size_t *count)
{
    AUTO_ARENA struct arena arena = {0};
    char *rest = arena_strdup(&arena, setting);
    *count = 0;
    for (char *word; (word = strsep(&rest, ","));) {
        int64_t pause;
        if (*count == MOST_RETRIES)
            return errorf(-EBADMSG, "pool.reconnect: more than %d pauses", MOST_RETRIES);
        if (duration_parse(text_trim(word), &pause) < 0)
            return errorf(-EBADMSG, "pool.reconnect: %s", error_message());
        if (pause < 10 || pause > 10 * MINUTE)
            return errorf(-EBADMSG, "pool.reconnect: %s is out of range (10ms to 10m)", text_trim(word));
        pauses[(*count)++] = pause;
    }
    return 0;
}

int coordinator_check_settings(const struct settings *settings)
{
    if (2 * settings->pool_heartbeat > settings->pool_lease)
        return errorf(-EBADMSG, "pool.heartbeat must be at most half of pool.lease");
    if (2 * settings->pool_poll_interval > settings->pool_lease)
        return errorf(-EBADMSG,
                      "pool.poll_interval must be at most half of pool.lease, after which orders expire");
    int64_t pauses[MOST_RETRIES];
    size_t count;
    return read_pauses(settings->pool_reconnect, pauses, &count);
}

struct coordinator *coordinator_new(const struct settings *settings, struct coordinator_ports ports,
                                    uint64_t last_epoch, uint64_t last_order, int64_t now)
{
    struct coordinator *coordinator = must_allocate(1, sizeof *coordinator);
    *coordinator =
        (struct coordinator){.settings = settings,
                             .ports = ports,
                             .now = now,
                             .stepped_at = now,
                             .pace = {.pulse_at = NEVER, .slow_since = NEVER, .paused_until = NEVER},
                             .changes = {.last_epoch = last_epoch, .last_order = last_order}};
    if (read_pauses(settings->pool_reconnect, coordinator->retry_pauses, &coordinator->retry_count) < 0)
        abort();
    return coordinator;
}

void coordinator_free(struct coordinator **freed)
{
    struct coordinator *coordinator = *freed;
    if (!coordinator)
        return;
    orders_drop_overdue(coordinator, true);
    struct bot *bot, *next_bot;
    HASH_ITER (hh, coordinator->bots, bot, next_bot)
        bot_free(coordinator, bot);
    struct match *match, *next_match;
    HASH_ITER (hh, coordinator->matches, match, next_match)
        match_free(coordinator, match);
    while (coordinator->workers)
        workers_drop(coordinator, coordinator->workers);
    arena_reset(&coordinator->arena);
    free(coordinator);
    *freed = NULL;
}

void coordinator_hear(struct coordinator *coordinator, uint64_t connection, const pb_from_worker *message,
                      int64_t now)
{
    coordinator->now = now;
    struct remote_worker *worker = workers_find(coordinator, connection);
    if (!worker && message->message_case == FROM_WORKER(HELLO))
        workers_greet(coordinator, connection, message->hello);
    else if (worker && message->message_case == FROM_WORKER(HEARTBEAT))
        workers_take_heartbeat(coordinator, worker, message->heartbeat);
    else if (worker && message->message_case == FROM_WORKER(PONG))
        workers_take_pong(coordinator, worker, message->pong);
    else if (worker && message->message_case == FROM_WORKER(DECISION))
        tasks_take_decision(coordinator, worker, message->decision);
}

void coordinator_lose_connection(struct coordinator *coordinator, uint64_t connection, int64_t now)
{
    coordinator->now = now;
    struct remote_worker *worker = workers_find(coordinator, connection);
    if (worker)
        workers_drop(coordinator, worker);
}

const struct changes *coordinator_step(struct coordinator *coordinator, int64_t now)
{
    coordinator->now = now;
    pace_advance(coordinator);
    workers_drop_the_silent(coordinator);
    orders_drop_overdue(coordinator, false);
    for (struct bot *bot = coordinator->bots; bot; bot = bot->hh.next)
        lease_tend(coordinator, bot);
    coordinator->has_new_worker = false;
    admission_tend(coordinator);
    for (struct match *match = coordinator->matches; match; match = match->hh.next)
        match_tend(coordinator, match);
    workers_tell(coordinator);

    for (struct match *match = coordinator->matches; match; match = match->hh.next)
        if (match->is_changed)
            LIST_ADD(&coordinator->arena, coordinator->changes.matches, &match->record);
    for (struct bot *bot = coordinator->bots; bot; bot = bot->hh.next)
        if (bot->is_changed)
            LIST_ADD(&coordinator->arena, coordinator->changes.leases, &bot->lease);
    return &coordinator->changes;
}

static bool has_bots(const struct match *match)
{
    for (size_t i = 0; i < match->plan->n_slots; i++)
        if (match->roster[i].bot)
            return true;
    return false;
}

void coordinator_committed(struct coordinator *coordinator)
{
    struct changes *changes = &coordinator->changes;
    FOR_EACH (lease, changes->leases) {
        struct bot *bot = bot_find(coordinator, (*lease)->bot);
        bot->is_changed = false;
        bot->lease.revision++;
        if (!lifecycle_is_live(bot->lease.state))
            bot_free(coordinator, bot);
    }
    struct match *match, *next;
    HASH_ITER (hh, coordinator->matches, match, next) {
        match->is_changed = false;
        if (match_is_over(match) && !has_bots(match))
            match_free(coordinator, match);
    }
    *changes = (struct changes){.last_epoch = changes->last_epoch, .last_order = changes->last_order};
    arena_reset(&coordinator->arena);
}

bool coordinator_is_idle(const struct coordinator *coordinator)
{
    return !coordinator->matches;
}

json_t *coordinator_report(const struct coordinator *coordinator)
{
    json_t *workers = json_array();
    for (const struct remote_worker *worker = coordinator->workers; worker; worker = worker->next)
        json_array_append_new(workers, json_pack("{s:s, s:i, s:i, s:I, s:I}", "identity", worker->identity,
                                                 "bots", (int)worker->load, "capacity", (int)worker->capacity,
                                                 "latency_ms", (json_int_t)worker->latency, "silent_ms",
                                                 (json_int_t)(coordinator->now - worker->heard_at)));
    bool is_measured = coordinator->bots && coordinator->pace.pulse_at != NEVER;
    return json_pack("{s:o, s:s?, s:o}", "tick_ms",
                     is_measured ? json_integer(coordinator->pace.tick_ms) : json_null(), "paused",
                     coordinator->bots ? pace_pause(coordinator) : NULL, "workers", workers);
}
