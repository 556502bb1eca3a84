#include "core/text.h"
#include "pool/coordinator/state.h"

#include <assert.h>
#include <stdio.h>
#include <utlist.h>

/* Long enough for a bot to log in again after the game has restarted. */
#define LONGEST_ABSENCE (2 * MINUTE)

struct bot *bot_find(const struct coordinator *coordinator, uint32_t guid)
{
    struct bot *bot;
    HASH_FIND(hh, coordinator->bots, &guid, sizeof guid, bot);
    return bot;
}

bool bot_takes_part(const struct bot *bot)
{
    return bot->lease.state == PROVISIONED || lifecycle_is_held(bot->lease.state);
}

/* Whether the script has answered the lease as it is now. */
bool bot_is_seen(const struct bot *bot)
{
    return bot->seen.snapshot && bot->seen.epoch == bot->lease.epoch;
}

bool bot_is_held(const struct bot *bot)
{
    return bot_is_seen(bot) && bot->seen.standing == STANDING_HELD &&
           text_equal(bot->seen.server, bot->lease.server);
}

uint64_t bot_version(const struct bot *bot)
{
    return MAX(bot->version, bot->seen.version);
}

pb_lease lease_message(const struct bot *bot)
{
    pb_lease lease = COMMUNICATION__LEASE__INIT;
    lease.bot = bot->lease.bot;
    lease.match = bot->lease.match;
    lease.epoch = bot->lease.epoch;
    return lease;
}

static void set_worker(struct bot *bot, struct remote_worker *worker)
{
    if (bot->worker) {
        DL_DELETE2(bot->worker->bots, bot, prev_of_worker, next_of_worker);
        bot->worker->load--;
        bot->worker->has_new_leases = true;
    }
    bot->worker = worker;
    if (worker) {
        DL_APPEND2(worker->bots, bot, prev_of_worker, next_of_worker);
        worker->load++;
        worker->has_new_leases = true;
    }
    snprintf(bot->lease.worker, sizeof bot->lease.worker, "%s", worker ? worker->identity : "");
    bot->lease.session = worker ? worker->session : 0;
}

/* Once the new epoch is committed, nothing that was decided before can move the bot. */
static void raise_epoch(struct coordinator *coordinator, struct bot *bot, struct remote_worker *holder)
{
    set_worker(bot, holder);
    bot->lease.epoch = ++coordinator->changes.last_epoch;
    bot->version = bot->lease.version = MAX(bot->lease.version, bot->seen.version);
    bot->orders = 0;
    bot->is_changed = true;
    PB_DROP(bot->turn);
}

static struct bot *bot_new(struct coordinator *coordinator, struct match *match,
                           const struct lease_record *lease)
{
    struct bot *bot = must_allocate(1, sizeof *bot);
    bot->lease = *lease;
    bot->match = match;
    bot->state_since = bot->renewed_at = coordinator->now;
    bot->held_at = coordinator->pace.clock;
    bot->turn_at = NEVER;
    match->roster[lease->slot].bot = bot;
    HASH_ADD(hh, coordinator->bots, lease.bot, sizeof bot->lease.bot, bot);
    return bot;
}

void bot_free(struct coordinator *coordinator, struct bot *bot)
{
    set_worker(bot, NULL);
    if (bot->match->roster[bot->lease.slot].bot == bot)
        bot->match->roster[bot->lease.slot].bot = NULL;
    HASH_DEL(coordinator->bots, bot);
    PB_DROP(bot->turn);
    PB_DROP(bot->seen.snapshot);
    free(bot);
}

void lease_advance(struct coordinator *coordinator, struct bot *bot, enum life_event event)
{
    bot->lease.state = lifecycle_next(bot->lease.state, event);
    assert(bot->lease.state != NO_STATE);
    bot->is_changed = true;
    bot->state_since = coordinator->now;
    bot->tries = 0;
    bot->try_at = coordinator->now + (event == ON_WORKER_LOST ? coordinator->retry_pauses[0] : 0);
}

void lease_provision(struct coordinator *coordinator, struct match *match, uint32_t slot, uint32_t guid)
{
    struct lease_record lease = {.bot = guid, .slot = slot, .match = match->record.id, .state = PROVISIONED};
    raise_epoch(coordinator, bot_new(coordinator, match, &lease), NULL);
}

static void follow_server(struct coordinator *coordinator, struct bot *bot)
{
    memcpy(bot->lease.server, bot->seen.server, sizeof bot->lease.server);
    bot->held_at = coordinator->pace.clock;
    raise_epoch(coordinator, bot, bot->worker);
}

void lease_take(struct coordinator *coordinator, struct bot *bot)
{
    lease_advance(coordinator, bot, ON_TAKEN);
    follow_server(coordinator, bot);
}

static bool seeks_worker(const struct bot *bot)
{
    return bot->lease.state == CONNECTING || bot->lease.state == RECONNECTING;
}

void lease_renew(struct coordinator *coordinator, struct bot *bot)
{
    bot->renewed_at = coordinator->now;
    bot->confirmed_epoch = bot->lease.epoch;
    if (seeks_worker(bot))
        lease_advance(coordinator, bot, ON_HEARTBEAT);
}

void lease_lose_worker(struct coordinator *coordinator, struct bot *bot)
{
    if (!seeks_worker(bot))
        lease_advance(coordinator, bot, ON_WORKER_LOST);
    raise_epoch(coordinator, bot, NULL);
}

/* Runs at each step, and before each message about the bot: after our own freeze, a waiting heartbeat proves
 * nothing. */
void lease_check_expiry(struct coordinator *coordinator, struct bot *bot)
{
    if (bot->worker && coordinator->now - bot->renewed_at > coordinator->settings->pool_lease)
        lease_lose_worker(coordinator, bot);
}

void lease_dismiss(struct coordinator *coordinator, struct bot *bot)
{
    if (bot->lease.state == ACTING)
        lease_advance(coordinator, bot, ON_TASK_ENDED);
    task_forget(bot);
    lease_advance(coordinator, bot, ON_DISMISSED);
    raise_epoch(coordinator, bot, NULL);
}

static void seek_worker(struct coordinator *coordinator, struct bot *bot)
{
    bool is_due = coordinator->now >= bot->try_at;
    if (!is_due && (bot->worker || !coordinator->has_new_worker))
        return;
    bot->tries += is_due;
    struct remote_worker *worker =
        bot->tries <= coordinator->retry_count ? workers_choose(coordinator, bot->worker) : NULL;
    if (!worker && is_due && bot->tries >= coordinator->retry_count + (bot->lease.state == CONNECTING)) {
        task_forget(bot);
        lease_advance(coordinator, bot, ON_RETRIES_OUT);
        raise_epoch(coordinator, bot, NULL);
        match_lose(coordinator, bot, "found no worker");
        return;
    }
    if (is_due)
        bot->try_at =
            coordinator->now + coordinator->retry_pauses[MIN(bot->tries, coordinator->retry_count - 1)];
    if (worker || bot->worker)
        raise_epoch(coordinator, bot, worker);
    if (worker) {
        bot->renewed_at = coordinator->now;
        bot->try_at = coordinator->now + 2 * coordinator->settings->pool_heartbeat;
    }
}

/* Why the game will not let us keep the bot, or NULL. */
static const char *loss(const struct coordinator *coordinator, const struct bot *bot)
{
    bool is_overdue = coordinator->pace.clock - bot->held_at > LONGEST_ABSENCE;
    if (!bot_is_seen(bot))
        return is_overdue ? "is not reported on by the game" : NULL;
    switch (bot->seen.standing) {
    case STANDING_HELD:
        return bot->seen.snapshot->health ? NULL : "died";
    case STANDING_FREE:
    case STANDING_TAKING:
    case STANDING_ABANDONED:
    case STANDING_OFFLINE:
        return is_overdue ? standing_words(bot->seen.standing) : NULL;
    default:
        return standing_words(bot->seen.standing);
    }
}

void lease_tend(struct coordinator *coordinator, struct bot *bot)
{
    if (bot->lease.state == DRAINING) {
        bool is_back =
            bot_is_seen(bot) && bot->seen.standing != STANDING_HELD && bot->seen.standing != STANDING_TAKING;
        /* The script needs no lease to give a bot back, so a game that is down is not waited for. */
        if (is_back || coordinator->now - bot->state_since > coordinator->settings->pool_lease)
            lease_advance(coordinator, bot, ON_GIVEN_BACK);
    }
    if (!lifecycle_is_held(bot->lease.state))
        return;
    if (bot_is_held(bot))
        bot->held_at = coordinator->pace.clock;
    else if (bot_is_seen(bot) && !text_equal(bot->seen.server, bot->lease.server))
        follow_server(coordinator, bot);

    const char *what_happened = loss(coordinator, bot);
    if (what_happened) {
        match_lose(coordinator, bot, what_happened);
        return;
    }
    lease_check_expiry(coordinator, bot);
    if (seeks_worker(bot))
        seek_worker(coordinator, bot);
}

void coordinator_adopt_lease(struct coordinator *coordinator, const struct lease_record *record)
{
    struct match *match = match_find(coordinator, record->match);
    if (!match || record->slot >= match->plan->n_slots)
        return;
    struct bot *bot = bot_new(coordinator, match, record);
    bool has_worker = record->state == RUNNING || record->state == ACTING;
    struct remote_worker *worker =
        has_worker ? workers_expect(coordinator, record->worker, record->session) : NULL;
    if (worker)
        set_worker(bot, worker);
    else if (has_worker)
        lease_lose_worker(coordinator, bot);
    else
        raise_epoch(coordinator, bot, NULL);
    /* The workers have to find us first. */
    bot->try_at = coordinator->now + coordinator->settings->pool_lease;
    if (match_is_over(match) && bot_takes_part(bot))
        lease_dismiss(coordinator, bot);
}

bool coordinator_wants_bot_report(const struct coordinator *coordinator, uint32_t guid, const char *server,
                                  uint64_t serial)
{
    const struct bot *bot = bot_find(coordinator, guid);
    return bot && (serial > bot->seen.serial || !text_equal(server, bot->seen.server));
}

void coordinator_take_bot_report(struct coordinator *coordinator, uint32_t guid,
                                 const struct bot_report *report)
{
    struct bot *bot = bot_find(coordinator, guid);
    if (!bot)
        return;
    PB_DROP(bot->seen.snapshot);
    bot->seen = *report;
    bot->seen.snapshot = pb_keep(report->snapshot);
    bot->has_news = true;
    if (bot_is_seen(bot))
        bot->sequence = MAX(bot->sequence, report->sequence);
}
