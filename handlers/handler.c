#include "handlers/handler.h"

const struct handler *const handler_registry[] = {
#define HANDLER(name) &name##_handler,
#include "handlers/registry.def"
#undef HANDLER
    NULL,
};

bool handler_is_on(const struct handler *handler, const struct settings *settings)
{
    return !handler->enabled || handler->enabled(settings);
}

static int run_handler(struct batch *batch, const struct handler *handler)
{
    void *state = arena_alloc(batch->arena, handler->state_size);
    if (handler->load)
        TRY(handler->load(batch, state));
    if (handler->fold)
        FOR_EACH (event, batch->events)
            handler->fold(batch, state, event);
    return handler->store ? handler->store(batch, state) : 0;
}

int batch_handle(struct batch *batch, const struct handler *const *handlers)
{
    for (; *handlers; handlers++) {
        int r = handler_is_on(*handlers, batch->settings) ? run_handler(batch, *handlers) : 0;
        if (r < 0)
            return errorf(r, "%s: %s", (*handlers)->name, error_message());
    }
    return 0;
}

int batch_work(struct batch *batch, const struct handler *const *handlers)
{
    id_list alone = {0};
    for (const struct handler *const *handler = handlers; *handler; handler++)
        if ((*handler)->single_out && handler_is_on(*handler, batch->settings))
            TRY((*handler)->single_out(batch, &alone));

    size_t requests = 0;
    for (size_t first = 0, end; first < batch->events.count; first = end) {
        struct event *events = batch->events.items;
        end = first + 1;
        if (!ids_have(alone, events[first].id))
            while (end < batch->events.count && !ids_have(alone, events[end].id))
                end++;
        struct batch part = *batch;
        part.events.items = events + first;
        part.events.count = part.events.capacity = end - first;
        TRY(batch_handle(&part, handlers));
        TRY(batch_send(&part));
        requests += part.requests.count;
    }
    return (int)requests;
}

int answer_inquiry(const struct inquiry *inquiry, struct answer *answer)
{
    *answer = (struct answer){0};
    if (is_about_the_world(inquiry->question.intent))
        TRY(answer_from_world(inquiry, answer));
    for (const struct handler *const *handler = handler_registry; *handler; handler++)
        if ((*handler)->answer && handler_is_on(*handler, inquiry->settings))
            TRY((*handler)->answer(inquiry, answer));
    if (answer->text)
        return 1;
    answer_say(inquiry, answer, "answer.unknown", SLOTS({0}));
    return 0;
}

static void speak(struct batch *batch, const struct event *cause, struct command command)
{
    command.event_id = cause->id;
    command.expires_at = cause->at + batch->settings->feed_speech_expiry;
    if (command.expires_at > batch->now)
        LIST_ADD(batch->arena, batch->commands, command);
}

void batch_announce(struct batch *batch, const struct event *cause, uint32_t except_races, const char *text)
{
    speak(batch, cause,
          (struct command){.kind = COMMAND_ANNOUNCE, .except_races = except_races, .text = text});
}

void batch_notify(struct batch *batch, const struct event *cause, uint32_t guid, const char *text)
{
    speak(batch, cause, (struct command){.kind = COMMAND_NOTICE, .target_guid = guid, .text = text});
}

void batch_mail(struct batch *batch, uint64_t event_id, uint32_t guid, const char *subject, const char *body,
                int64_t copper)
{
    struct command mail = mail_command(event_id, guid, subject, body);
    mail.copper = copper;
    LIST_ADD(batch->arena, batch->commands, mail);
}

void batch_request(struct batch *batch, struct request request)
{
    request.created_at = batch->now;
    if (*batch->settings->model_url) {
        LIST_ADD(batch->arena, batch->requests, request);
    } else if (request.purpose != PURPOSE_WARM) {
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

int batch_send(struct batch *batch)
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
    return commands_store(batch->db, batch->arena, commands, batch->now);
}

void batch_add_fact(struct batch *batch, struct fact fact)
{
    LIST_ADD(batch->arena, batch->facts, fact);
}

int disown_stories(struct batch *batch, const char *table, id_list personas)
{
    TRY(db_exec(batch->db, "UPDATE ? SET " DISOWN("doer_persona") " WHERE doer_persona IN (?)",
                db_name(table), personas));
    return db_exec(batch->db, "UPDATE ? SET " DISOWN("object_persona") " WHERE object_persona IN (?)",
                   db_name(table), personas);
}
