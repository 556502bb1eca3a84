#include "sidecar/talk/model/scheduler.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/log.h"
#include "core/map.h"
#include "sidecar/talk/model/diagnosis.h"
#include "sidecar/talk/model/endpoint.h"
#include "sidecar/talk/model/health.h"
#include "sidecar/talk/model/slots.h"
#include "sidecar/talk/model/transport.h"
#include "sidecar/talk/model/wire.h"

#include <stdatomic.h>
#include <sys/queue.h>

/* A model call while the scheduler holds it. */
struct ticket {
    struct model_call *model_call;
    uint64_t number; /* counts up with each model call */
    int64_t submitted, started;

    struct arena arena; /* for the request and the reply */
    struct slot_lease lease;
    struct http_call call;
    struct diagnosis diagnosis;
    int tries;

    struct tickets *list;
    TAILQ_ENTRY(ticket) links;
};

TAILQ_HEAD(tickets, ticket);

/* The ticket may be moved to another list meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared
#define FOR_EACH_TICKET(each, list)                                                                        \
    for (struct ticket *each = TAILQ_FIRST(list), *next_; each && (next_ = TAILQ_NEXT(each, links), true); \
         each = next_)
// NOLINTEND(bugprone-macro-parentheses)

/* To the end of the list, from whichever it is in. */
static void ticket_move(struct ticket *ticket, struct tickets *list)
{
    if (ticket->list)
        TAILQ_REMOVE(ticket->list, ticket, links);
    TAILQ_INSERT_TAIL(list, ticket, links);
    ticket->list = list;
}

static void ticket_move_to_front(struct ticket *ticket, struct tickets *list)
{
    TAILQ_REMOVE(ticket->list, ticket, links);
    TAILQ_INSERT_HEAD(list, ticket, links);
    ticket->list = list;
}

/* The first that a player waits for, or else the first. NULL if there is none. */
static struct ticket *turns_next(const struct tickets *waiting)
{
    FOR_EACH_TICKET (ticket, waiting)
        if (ticket->model_call->player)
            return ticket;
    return TAILQ_FIRST(waiting);
}

/* Puts the player's tickets, in their order, behind everybody else's. */
static void turns_send_back(struct tickets *waiting, uint64_t player)
{
    struct tickets theirs = TAILQ_HEAD_INITIALIZER(theirs);
    FOR_EACH_TICKET (ticket, waiting)
        if (ticket->model_call->player == player)
            ticket_move(ticket, &theirs);
    FOR_EACH_TICKET (ticket, &theirs)
        ticket_move(ticket, waiting);
}

struct share {
    struct ticket *oldest;
    size_t count;
    uint64_t newest;
};

/* The ticket to refuse if more than `room` wait, or NULL: the oldest of ambient work, or else the oldest of
 * the player who has most. Among equals, that is the player who asked last. */
static struct ticket *turns_one_too_many(const struct tickets *waiting, size_t room)
{
    size_t count = 0;
    FOR_EACH_TICKET (ticket, waiting)
        count++;
    if (count <= room)
        return NULL;

    AUTO_ARENA struct arena arena = {0};
    struct map shares = {0};
    struct share largest = {0};
    FOR_EACH_TICKET (ticket, waiting) {
        if (!ticket->model_call->player)
            return ticket;
        struct share *share = map_ensure(&arena, &shares, KEY(ticket->model_call->player), sizeof *share);
        *share = (struct share){share->oldest ? share->oldest : ticket, share->count + 1, ticket->number};
        if (share->count > largest.count || (share->count == largest.count && share->newest > largest.newest))
            largest = *share;
    }
    return largest.oldest;
}

/* Other sidecars cannot wake this scheduler, so it looks again this often while it depends on what they do.
 */
#define PLAYER_POLL INT64_C(20)
#define AMBIENT_POLL INT64_C(100)

/* HTTP requests for one model call: enough for a server that refuses all that can be left out, one part at a
 * time. */
enum { MOST_TRIES = 8 };

struct scheduler {
    struct arena arena;
    const struct settings *settings;
    struct endpoint endpoint;
    struct transport transport;
    struct model_health health;
    struct model_slots slots;
    struct findings findings;
    enum reply_origin origin;
    bool has_warned, has_warned_of_length, is_hushed;

    struct tickets waiting, running, ended;
    struct tickets held; /* out of line while slots are filled, since their server has asked for a wait */
    uint64_t tickets_issued;
    int64_t last_chat_answer;
    int64_t yield_until; /* a slot that was just freed is left to another sidecar's player */
    atomic_bool is_woken;
};

int scheduler_open(const struct settings *settings, struct expiring *expiring, struct scheduler **scheduler)
{
    struct scheduler *opened = *scheduler = must_allocate(1, sizeof *opened);
    opened->settings = settings;
    opened->slots = (struct model_slots){.expiring = expiring, .count = settings->model_slots};
    TAILQ_INIT(&opened->waiting);
    TAILQ_INIT(&opened->running);
    TAILQ_INIT(&opened->ended);
    TAILQ_INIT(&opened->held);

    int r = *settings->model_url ? endpoint_load(&opened->arena, settings, &opened->endpoint) : 0;
    if (r == 0)
        r = transport_open(&opened->transport, &opened->endpoint);
    if (r < 0)
        scheduler_close(scheduler);
    return r;
}

static bool a_player_waits(const struct scheduler *scheduler)
{
    const struct ticket *next = turns_next(&scheduler->waiting);
    return next && next->model_call->player;
}

static void free_slot(struct scheduler *scheduler, struct ticket *ticket)
{
    if (!ticket->lease.slot)
        return;
    model_slots_give_back(&scheduler->slots, &ticket->lease);
    if (!ticket->model_call->player)
        return;
    /* Whoever came while this player was being served goes before that player's next. */
    turns_send_back(&scheduler->waiting, ticket->model_call->player);
    if (a_player_waits(scheduler) && model_slots_wanted_elsewhere(&scheduler->slots))
        scheduler->yield_until = clock_monotonic() + 2 * PLAYER_POLL;
}

static void finish(struct scheduler *scheduler, struct ticket *ticket, enum model_call_end end,
                   const char *fault)
{
    struct model_call *model_call = ticket->model_call;
    /* A model call that has had its answer keeps it, whatever became of the probes after it. */
    if (ticket->diagnosis.step == TRYING_PART) {
        end = ticket->diagnosis.verdict.end;
        fault = ticket->diagnosis.verdict.fault;
    }
    const char *news = concessions_keep(&ticket->arena, &(concessions){0}, ticket->diagnosis.news);
    model_call->conceded = news ? text_plain(model_call->arena, news) : NULL;
    if (news && !scheduler->is_hushed)
        log_info("the model server refuses %s, so it is asked without from now on", news);
    model_call->end = end;
    model_call->fault = fault ? text_plain(model_call->arena, fault) : NULL;
    model_call->took = ticket->list == &scheduler->running ? clock_monotonic() - ticket->started : 0;

    transport_stop(&scheduler->transport, &ticket->call);
    ticket_move(ticket, &scheduler->ended);
    free_slot(scheduler, ticket);
    arena_reset(&ticket->arena);
}

/* Returns whether any model call had ended. What on_end submits is left for the next time. */
static bool tell_owners(struct scheduler *scheduler)
{
    struct ticket *ticket = TAILQ_FIRST(&scheduler->ended);
    bool any = ticket != NULL;
    TAILQ_INIT(&scheduler->ended);
    while (ticket) {
        struct ticket *next = TAILQ_NEXT(ticket, links);
        struct model_call *model_call = ticket->model_call;
        free(ticket);
        model_call->on_end(model_call);
        ticket = next;
    }
    return any;
}

void scheduler_close(struct scheduler **scheduler)
{
    struct scheduler *closing = *scheduler;
    if (!closing)
        return;
    do {
        FOR_EACH_TICKET (ticket, &closing->waiting)
            finish(closing, ticket, CALL_CANCELLED, "the sidecar is stopping");
        FOR_EACH_TICKET (ticket, &closing->running)
            finish(closing, ticket, CALL_CANCELLED, "the sidecar is stopping");
    } while (tell_owners(closing));
    model_slots_say_player_waits(&closing->slots, false);
    transport_close(&closing->transport);
    arena_reset(&closing->findings.arena);
    arena_reset(&closing->arena);
    free(closing);
    *scheduler = NULL;
}

void scheduler_submit(struct scheduler *scheduler, struct model_call *model_call)
{
    model_call->text = model_call->conceded = NULL;
    model_call->has_thought = model_call->is_prompt_refused = false;
    model_call->origin = ORIGIN_UNKNOWN;
    memset(&model_call->vectors, 0, sizeof model_call->vectors);
    struct ticket *ticket = must_allocate(1, sizeof *ticket);
    *ticket = (struct ticket){
        .model_call = model_call, .number = ++scheduler->tickets_issued, .submitted = clock_monotonic()};
    ticket_move(ticket, &scheduler->waiting);
}

static void conclude(struct scheduler *scheduler, struct ticket *ticket, struct verdict verdict)
{
    if (ticket->diagnosis.step == TRYING_PART)
        verdict = ticket->diagnosis.verdict;
    ticket->model_call->is_prompt_refused = verdict.refuses_prompt;
    if (verdict.is_too_long && !scheduler->has_warned_of_length && !scheduler->is_hushed)
        log_warning("a prompt is too long for the model, which is logged only once: %s", verdict.fault);
    scheduler->has_warned_of_length |= verdict.is_too_long;
    model_health_note(&scheduler->health, ticket->model_call->kind, ticket->started, verdict);
    finish(scheduler, ticket, verdict.end, verdict.fault);
}

/* Puts the ticket back to wait, if it has tries and time left. */
static bool try_again(struct scheduler *scheduler, struct ticket *ticket)
{
    const struct model_call *model_call = ticket->model_call;
    if (++ticket->tries == MOST_TRIES ||
        model_health_outage(&scheduler->health, model_call->kind, model_call->deadline))
        return false;
    model_slots_give_back(&scheduler->slots, &ticket->lease);
    ticket_move_to_front(ticket, &scheduler->waiting);
    return true;
}

static void collect_answers(struct scheduler *scheduler)
{
    for (struct http_call *call; (call = transport_advance(&scheduler->transport));) {
        struct ticket *ticket = call->owner;
        struct model_call *model_call = ticket->model_call;
        if (call->end == HTTP_ANSWERED && model_call->kind == CALL_CHAT)
            scheduler->last_chat_answer = clock_monotonic();
        struct verdict verdict = verdict_on_call(scheduler->settings, &scheduler->endpoint, call,
                                                 diagnosis_call(&ticket->diagnosis, model_call));
        if (model_call->origin != ORIGIN_UNKNOWN)
            scheduler->origin = model_call->origin;
        if (verdict.wait)
            model_health_note_wait(&scheduler->health, model_call->kind, verdict);
        bool goes_on =
            diagnosis_goes_on(&ticket->diagnosis, &scheduler->findings, model_call, call, &verdict) ||
            (verdict.wait && ticket->diagnosis.step != TRYING_PART);
        if (!goes_on || !try_again(scheduler, ticket))
            conclude(scheduler, ticket, verdict);
    }
}

static void abandon_stale_calls(struct scheduler *scheduler)
{
    int64_t now = clock_monotonic();
    FOR_EACH_TICKET (ticket, &scheduler->running) {
        const struct model_call *model_call = ticket->model_call;
        if (now < model_call->deadline)
            continue;
        /* A missed deadline is no sign of a hang if the queue used up most of the time, or if others got
         * their answers. */
        int64_t given = model_call->deadline - ticket->started;
        bool hangs = given >= ticket->started - ticket->submitted &&
                     (model_call->kind != CALL_CHAT || scheduler->last_chat_answer <= ticket->started);
        const char *fault = arena_printf(
            &ticket->arena,
            "%s gave no answer within %.1f seconds; it hangs, is still loading, or needs a smaller model",
            scheduler->endpoint.shown, (double)given / SECOND);
        conclude(scheduler, ticket,
                 (struct verdict){.end = CALL_STALE,
                                  .blame = hangs ? blame_for_silence(model_call->kind) : BLAME_NOBODY,
                                  .fault = fault});
    }
}

static void start_call(struct scheduler *scheduler, struct ticket *ticket)
{
    concessions made = diagnosis_concessions(&ticket->arena, &ticket->diagnosis, &scheduler->findings);
    const struct model_call *model_call = diagnosis_call(&ticket->diagnosis, ticket->model_call);
    ticket->started = clock_monotonic();
    ticket->call = (struct http_call){
        .request = wire_request(&ticket->arena, scheduler->settings, &scheduler->endpoint, model_call, made),
        .owner = ticket,
        .body = {.arena = &ticket->arena}};
    ticket_move(ticket, &scheduler->running);
    if (transport_start(&scheduler->transport, &ticket->call) < 0)
        finish(scheduler, ticket, CALL_FAILED, error_message());
}

static const char *reason_not_to_call(const struct scheduler *scheduler, const struct model_call *model_call)
{
    if (!scheduler->endpoint.shown)
        return "model.url is not set";
    if (model_call->kind == CALL_EMBED && !*scheduler->settings->model_embed_name)
        return "model.embed_name is not set";
    return model_health_outage(&scheduler->health, model_call->kind, model_call->deadline);
}

static const char *hosting_of(const struct scheduler *scheduler, enum model_call_kind kind)
{
    const struct settings *settings = scheduler->settings;
    bool embeds = kind == CALL_EMBED;
    /* One Ollama may run the embedding model itself and the chat model in the cloud. */
    return hosting_evidence(&scheduler->endpoint, embeds ? settings->model_embed_name : settings->model_name,
                            embeds && scheduler->origin == ORIGIN_CLOUD ? ORIGIN_UNKNOWN : scheduler->origin);
}

/* A key alone is no cause for a warning until a reply has had the chance to show a llama.cpp. */
static void warn_of_hosting(struct scheduler *scheduler)
{
    bool is_sure = scheduler->last_chat_answer ||
                   hosting_evidence(&scheduler->endpoint, scheduler->settings->model_name, ORIGIN_LLAMA_CPP);
    const char *evidence = is_sure && scheduler->endpoint.shown ? hosting_of(scheduler, CALL_CHAT) : NULL;
    if (evidence && !scheduler->has_warned && !scheduler->is_hushed)
        log_warning("the model is taken as hosted (%s): " HOSTING_WARNING, evidence);
    scheduler->has_warned |= evidence != NULL;
}

static bool needs_no_call(const struct scheduler *scheduler, const struct model_call *model_call)
{
    if (model_call->kind != CALL_WARM)
        return model_call->kind == CALL_EMBED && model_call->inputs.count == 0;
    FOR_EACH_TICKET (ticket, &scheduler->running)
        if (ticket->model_call->kind == CALL_WARM)
            return true;
    /* With a keep_alive of 0, Ollama takes this call as an order to unload. */
    return scheduler->endpoint.is_openai || scheduler->settings->model_keep_alive == 0 ||
           hosting_of(scheduler, CALL_CHAT);
}

static void settle_what_needs_no_slot(struct scheduler *scheduler)
{
    int64_t now = clock_monotonic();
    FOR_EACH_TICKET (ticket, &scheduler->waiting) {
        const char *reason = reason_not_to_call(scheduler, ticket->model_call);
        if (now >= ticket->model_call->deadline)
            finish(scheduler, ticket, CALL_STALE, "its time ran out before the model had a free slot");
        else if (reason)
            finish(scheduler, ticket, CALL_FAILED, reason);
        else if (needs_no_call(scheduler, ticket->model_call))
            finish(scheduler, ticket, CALL_DONE, NULL);
        else if (model_health_is_busy(&scheduler->health, ticket->model_call->kind))
            ticket_move(ticket, &scheduler->held);
        else if (ticket->model_call->kind == CALL_WARM)
            start_call(scheduler, ticket);
    }
}

/* The ambient call that would have to make way for a player, or NULL. */
static struct ticket *call_in_the_way(const struct scheduler *scheduler)
{
    FOR_EACH_TICKET (ticket, &scheduler->running)
        if (ticket->lease.ambient && scheduler->slots.count == 1)
            return ticket;
    return NULL;
}

static void fill_slots(struct scheduler *scheduler)
{
    struct ticket *ambient = call_in_the_way(scheduler);
    if (ambient && (a_player_waits(scheduler) || model_slots_wanted_elsewhere(&scheduler->slots)))
        finish(scheduler, ambient, CALL_CANCELLED, "a player needed the model's one slot");

    for (struct ticket *next; (next = turns_next(&scheduler->waiting));) {
        int64_t now = clock_monotonic();
        uint64_t player = next->model_call->player;
        int64_t duration = MIN(next->model_call->deadline - now, scheduler->settings->model_timeout);
        if (now < scheduler->yield_until ||
            !model_slots_take(&scheduler->slots, player != 0, duration, &next->lease))
            break;
        start_call(scheduler, next);
        turns_send_back(&scheduler->waiting, player);
    }
}

static void dispatch(struct scheduler *scheduler)
{
    settle_what_needs_no_slot(scheduler);
    fill_slots(scheduler);
    for (struct ticket *last; (last = TAILQ_LAST(&scheduler->held, tickets));)
        ticket_move_to_front(last, &scheduler->waiting);
    size_t room = (size_t)scheduler->settings->model_queue;
    for (struct ticket *extra; (extra = turns_one_too_many(&scheduler->waiting, room));)
        finish(scheduler, extra, CALL_REFUSED,
               "too many calls wait for the model; see model.queue and model.slots");
    model_slots_say_player_waits(&scheduler->slots, a_player_waits(scheduler));
}

/* The next time at which there is something to do, even if nothing is heard from the model. */
static int64_t next_look(const struct scheduler *scheduler, int64_t latest)
{
    FOR_EACH_TICKET (ticket, &scheduler->waiting)
        latest = MIN(latest, ticket->model_call->deadline);
    FOR_EACH_TICKET (ticket, &scheduler->running)
        latest = MIN(latest, ticket->model_call->deadline);

    int64_t now = clock_monotonic();
    if (expiring_is_shared(scheduler->slots.expiring) &&
        (a_player_waits(scheduler) || call_in_the_way(scheduler)))
        return MIN(latest, now + PLAYER_POLL);
    return TAILQ_EMPTY(&scheduler->waiting) ? latest : MIN(latest, now + AMBIENT_POLL);
}

void scheduler_run(struct scheduler *scheduler, int64_t milliseconds)
{
    int64_t until = clock_monotonic() + MIN(milliseconds, 365 * DAY);
    for (;;) {
        collect_answers(scheduler);
        abandon_stale_calls(scheduler);
        /* Owners hear first, so that a player's next step can have the slot that the last one freed. */
        bool any_ended = tell_owners(scheduler);
        dispatch(scheduler);
        collect_answers(scheduler); /* sends the new calls off */
        warn_of_hosting(scheduler);
        any_ended |= tell_owners(scheduler);
        if (any_ended || atomic_exchange(&scheduler->is_woken, false) || clock_monotonic() >= until)
            return;
        transport_wait(&scheduler->transport, next_look(scheduler, until) - clock_monotonic());
    }
}

void scheduler_wake(struct scheduler *scheduler)
{
    atomic_store(&scheduler->is_woken, true);
    transport_wake(&scheduler->transport);
}

const char *scheduler_outage(const struct scheduler *scheduler)
{
    return model_health_outage(&scheduler->health, CALL_CHAT,
                               clock_monotonic() + scheduler->settings->chat_patience);
}

bool scheduler_is_metered(const struct scheduler *scheduler, const struct model_call *model_call)
{
    return model_call->kind != CALL_WARM && !reason_not_to_call(scheduler, model_call) &&
           hosting_of(scheduler, model_call->kind);
}

void scheduler_hush(struct scheduler *scheduler)
{
    scheduler->is_hushed = true;
}
