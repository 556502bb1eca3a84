#include "pipeline/batch.h"

#include "pipeline/handler.h"
#include "pipeline/missed.h"
#include "pipeline/values.h"

bool is_fresh(const struct batch *batch, const struct event *event)
{
    return event->at + batch->settings->feed_speech_expiry > batch->now;
}

void batch_speak(struct batch *batch, const struct event *cause, struct command command)
{
    command.event_id = cause->id;
    command.expires_at = cause->at + batch->settings->feed_speech_expiry;
    if (is_fresh(batch, cause))
        LIST_ADD(batch->arena, batch->commands, command);
}

void batch_announce(struct batch *batch, const struct event *cause, uint32_t except_races, const char *text)
{
    batch_speak(batch, cause,
                (struct command){.kind = COMMAND_ANNOUNCE, .except_races = except_races, .text = text});
}

void batch_notify(struct batch *batch, const struct event *cause, uint32_t guid, const char *text)
{
    batch_speak(batch, cause, (struct command){.kind = COMMAND_NOTICE, .target_guid = guid, .text = text});
}

void batch_mail(struct batch *batch, uint64_t event_id, uint32_t guid, const char *subject, const char *body,
                int64_t copper)
{
    struct command mail = mail_command(event_id, guid, subject, body);
    mail.copper = copper;
    LIST_ADD(batch->arena, batch->commands, mail);
}

void batch_act(struct batch *batch, const char *name, struct command command)
{
    command.act = name;
    LIST_ADD(batch->arena, batch->commands, command);
}

void batch_add_fact(struct batch *batch, struct fact fact)
{
    LIST_ADD(batch->arena, batch->facts, fact);
}

void batch_request(struct batch *batch, struct request request)
{
    request.created_at = batch->now;
    if (*batch->settings->model_url) {
        LIST_ADD(batch->arena, batch->requests, request);
    } else if (*request.command.text) {
        LIST_ADD(batch->arena, batch->unworded, request);
        LIST_ADD(batch->arena, batch->commands, request.command);
    }
}

/* The game shows an announcement to all, and a notice looks the same. So one that is not for everyone who may
 * be online goes as a notice to each of the others. */
static int address_announcement(struct batch *batch, const struct command *announcement,
                                command_list *commands)
{
    struct rows humans;
    TRY(db_query(
        batch->db, batch->arena, &humans,
        "SELECT guid, quiet OR ? >> (race - 1) & 1 FROM hearsay_characters LEFT JOIN hearsay_players USING (persona)"
        " WHERE bot = FALSE AND (logout_at IS NULL OR login_at > logout_at) ORDER BY guid",
        announcement->except_races));
    bool is_for_all = !announcement->except_races;
    FOR_EACH (human, humans)
        is_for_all &= !row_int(human, 1);
    if (is_for_all)
        LIST_ADD(batch->arena, *commands, *announcement);
    FOR_EACH (human, humans) {
        struct command notice = *announcement;
        notice.kind = COMMAND_NOTICE;
        notice.target_guid = (uint32_t)row_uint(human, 0);
        if (!is_for_all && !row_int(human, 1))
            LIST_ADD(batch->arena, *commands, notice);
    }
    return 0;
}

/* Returns how many requests wait. */
static int send_all(struct batch *batch)
{
    command_list commands = {0};
    FOR_EACH (command, batch->commands) {
        if (command->kind == COMMAND_ANNOUNCE)
            TRY(address_announcement(batch, command, &commands));
        else
            LIST_ADD(batch->arena, commands, *command);
    }
    TRY(requests_store(batch->db, batch->arena, batch->unworded, true));
    TRY(requests_store(batch->db, batch->arena, batch->requests, false));
    TRY(commands_store(batch->db, batch->arena, commands, batch->now));
    return (int)batch->requests.count;
}

/* Ties keep their places in the list. A fact of no event comes last. */
static int by_event(const void *left, const void *right)
{
    const struct happening *a = left, *b = right;
    uint64_t one = (a->event ? a->event->id : a->fact->event_id) - 1,
             other = (b->event ? b->event->id : b->fact->event_id) - 1;
    if (one != other)
        return COMPARE(one, other);
    return !a->event != !b->event ? COMPARE(!a->event, !b->event) : COMPARE(a->fact, b->fact);
}

static const struct hook *first_hook(const struct handler *handler, struct happening happening)
{
    FOR_EACH_UNTIL (hook, handler->on, kind)
        if (happening.event ? hook_takes_event(hook, happening.event->kind)
                            : hook_takes_fact(hook, happening.fact->kind->name))
            return hook;
    return NULL;
}

static void add_if_hooked(struct batch *batch, happening_list *hooked, struct happening happening)
{
    if (first_hook(batch->handler, happening))
        LIST_ADD(batch->arena, *hooked, happening);
}

static int fold_all(struct batch *batch, happening_list hooked)
{
    const struct handler *handler = batch->handler;
    void *state = arena_alloc(batch->arena, handler->state_size);
    if (handler->load)
        TRY(handler->load(batch, state));
    FOR_EACH (happening, hooked) {
        const struct hook *hook = first_hook(handler, *happening);
        if (happening->event && hook->fold)
            hook->fold(batch, state, happening->event);
        if (happening->fact && hook->fold_fact)
            hook->fold_fact(batch, state, happening->fact);
    }
    return handler->store ? handler->store(batch, state) : 0;
}

/* `may_wait` is false for the handler that is making up for what waited. */
static int run_handler(struct batch *batch, const struct handler *handler, bool may_wait)
{
    happening_list hooked = {0};
    batch->handler = handler;
    FOR_EACH (event, batch->events)
        add_if_hooked(batch, &hooked, (struct happening){.event = event});
    size_t events = hooked.count;
    FOR_EACH (fact, batch->facts)
        add_if_hooked(batch, &hooked, (struct happening){.fact = fact});
    if (!hooked.count || !handler_is_on(handler, batch->settings))
        return 0;
    if (hooked.count > events)
        LIST_SORT(hooked, by_event);
    if (may_wait && is_behind(batch, handler))
        return missed_keep(batch, handler, hooked);

    int r = values_outcome(batch, error_deferred(fold_all(batch, hooked)));
    if (r < 0 && batch->failures)
        batch->failures->culprit = handler;
    return r < 0 ? errorf(r, "%s: %s", handler->name, error_message()) : 0;
}

static int store_facts(struct batch *batch)
{
    bool are_needed = false;
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        are_needed |= (*handler)->needs_facts && handler_is_on(*handler, batch->settings);
    return facts_store(batch->db, batch->arena, batch->facts, are_needed);
}

/* Moves the facts that came after the first `known` out of the batch. */
static void take_new_facts(struct batch *batch, size_t known, fact_list *made)
{
    for (size_t i = known; i < batch->facts.count; i++)
        LIST_ADD(batch->arena, *made, batch->facts.items[i]);
    batch->facts.count = known;
}

/* Once a history is half rewritten, the events from these on wait for a later batch. */
static bool puts_off(const struct batch *batch)
{
    struct failures *failures = batch->failures;
    if (!failures || !failures->is_rewriting || !batch->events.count)
        return false;
    if (!failures->first_put_off)
        failures->first_put_off = batch->events.items[0].id;
    return true;
}

/* The later stages go round again for any facts that they have made themselves, which have no ids until then.
 */
static int run_handlers(struct batch *batch, const struct handler *const *handlers)
{
    for (; *handlers && stage_of(*handlers) == STAGE_FIRST && !puts_off(batch); handlers++)
        TRY(run_handler(batch, *handlers, true));
    if (puts_off(batch))
        return 0;
    for (; *handlers && stage_of(*handlers) < STAGE_FACTS; handlers++)
        TRY(run_handler(batch, *handlers, true));
    do {
        size_t known = batch->facts.count;
        if (known)
            TRY(store_facts(batch));
        fact_list made = {0};
        FOR_EACH_HANDLER (handler, handlers) {
            TRY(run_handler(batch, *handler, true));
            take_new_facts(batch, known, &made);
        }
        batch->facts = made;
        batch->events.count = 0;
    } while (batch->facts.count);
    TRY(values_store(batch));
    return send_all(batch);
}

static int single_out(struct batch *batch, id_list *alone)
{
    FOR_EACH_HANDLER (handler, batch->settings->handlers) {
        if (!handler_is_on(*handler, batch->settings))
            continue;
        batch->handler = *handler;
        if ((*handler)->single_out)
            TRY((*handler)->single_out(batch, alone));
        FOR_EACH_UNTIL (hook, (*handler)->on, kind)
            FOR_EACH (event, batch->events)
                /* Any event may make a fact. */
                if (hook->is_alone && (hook_takes_event(hook, event->kind) || strchr(hook->kind, ':')) &&
                    hook->is_alone(batch, event))
                    LIST_ADD(batch->arena, *alone, event->id);
    }
    return 0;
}

int batch_work(struct batch *batch)
{
    if (batch->events.count < 2)
        return run_handlers(batch, batch->settings->handlers);
    id_list alone = {0};
    TRY(single_out(batch, &alone));

    int requests = 0;
    for (size_t first = 0, end; first < batch->events.count; first = end) {
        struct event *events = batch->events.items;
        end = first + 1;
        if (!ids_have(alone, events[first].id))
            while (end < batch->events.count && !ids_have(alone, events[end].id))
                end++;

        struct batch part = *batch;
        part.events.items = events + first;
        part.events.count = part.events.capacity = end - first;
        int more = run_handlers(&part, batch->settings->handlers);
        TRY(more);
        requests += more;
    }
    return requests;
}

int batch_make_up(struct batch *batch, const struct handler *handler)
{
    size_t old_facts = batch->facts.count;
    TRY(run_handler(batch, handler, false));
    fact_list made = {0};
    take_new_facts(batch, old_facts, &made);
    batch->facts = made;
    batch->events.count = 0;
    TRY(missed_spare_strangers(batch, handler));

    const struct handler *const *later = batch->settings->handlers;
    while (*later && stage_of(*later) < STAGE_FACTS && *later++ != handler)
        continue;
    return run_handlers(batch, later);
}

int batch_try(struct batch *batch, const struct handler *handler)
{
    return run_handler(batch, handler, false);
}

struct batch_mark batch_mark(const struct batch *batch)
{
    return (struct batch_mark){batch->facts.count, batch->commands.count, batch->requests.count,
                               batch->unworded.count, values_mark(batch)};
}

void batch_undo(struct batch *batch, struct batch_mark mark)
{
    batch->facts.count = mark.facts;
    batch->commands.count = mark.commands;
    batch->requests.count = mark.requests;
    batch->unworded.count = mark.unworded;
    values_undo(batch, mark.values);
}
