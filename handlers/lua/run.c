/* Hands a script its events, timers and look-ups, and deals with its errors. */
#include "core/random.h"
#include "handlers/lua/script.h"
#include "pipeline/faults.h"

enum { LONGEST_BATCH_MICROSECONDS = 3000000 };

static int call(struct visit visit, const char *entry, json_t *arguments, json_t **result)
{
    AUTO_JSON json_t *owned = arguments;
    uint64_t seed = random_mix(visit.cause->id, (uint64_t)visit.cause->at) % (INT32_MAX - 1) + 1;
    json_object_set_new(owned, "seed", json_integer((json_int_t)seed));
    return values_outcome(visit.batch,
                          error_deferred(sandbox_call(visit.script->sandbox, &visit, entry, owned, result)));
}

/* The events before its last strike still get their turn, in case their batch is tried again. */
static bool is_switched_off(const struct script *script, uint64_t event_id)
{
    return script->strikes == MOST_STRIKES &&
           (!event_id || event_id > script->struck_events[MOST_STRIKES - 1]);
}

static int strike(struct batch *batch, struct script *script, uint64_t event_id)
{
    if (!batch->failures)
        return -EINVAL; /* it is only being tried */
    bool is_new =
        !event_id ||
        !ids_have((id_list){script->struck_events, (size_t)script->strikes, MOST_STRIKES}, event_id);
    if (is_new && script->strikes < MOST_STRIKES)
        script->struck_events[script->strikes++] = event_id;
    if (script->strikes == MOST_STRIKES)
        error_set("switched off until a reload, after %d errors: %s", MOST_STRIKES, error_message());
    else
        error_set("error %d of %d: %s", script->strikes, MOST_STRIKES, error_message());
    int r = fault_record(batch->db, script->handler.name, SCRIPT_PART, error_message(), batch->now);
    return MIN(r, 0);
}

/* Returns 1 if the script has run to its end. Otherwise nothing is left of what it did. */
static int call_to_change(struct batch *batch, const struct event *cause, const char *entry,
                          json_t *arguments, json_t **result)
{
    struct script *script = script_of(batch->handler);
    if (is_switched_off(script, cause->id)) {
        json_decref(arguments);
        return 0;
    }
    /* A long transaction would have the server hang up on us, and systemd's watchdog too. */
    struct failures *shared = batch->failures ? batch->failures : &(struct failures){0};
    if (shared->may_be_halved && shared->script_time > LONGEST_BATCH_MICROSECONDS) {
        json_decref(arguments);
        return errorf(-E2BIG, "Lua is slow, so the batch is halved");
    }
    struct batch_mark mark = batch_mark(batch);
    int64_t began = clock_microseconds();
    int r = call((struct visit){script, batch, cause, true}, entry, arguments, result);
    shared->script_time += clock_microseconds() - began;
    if (r != -EINVAL)
        return r < 0 ? r : 1;
    batch_undo(batch, mark);
    /* A verb earns no strike, or any player could switch the handler off by what they type. */
    return text_equal(entry, "run") ? -EIO : strike(batch, script, cause->id);
}

/* Takes `object`, which becomes the hook's argument. */
static void happen(struct batch *batch, struct script_state *state, const struct event *cause,
                   const char *family, json_t *object)
{
    AUTO_JSON json_t *result = NULL;
    const char *kind = arena_printf(batch->arena, "%s%s", family, cause->kind);
    json_object_update_new(object, json_pack("{s:I, s:s, s:I}", "id", (json_int_t)cause->id, "kind",
                                             cause->kind, "at", (json_int_t)(cause->at / SECOND)));
    int r = call_to_change(batch, cause, "happen",
                           json_pack("{s:s, s:s+, s:o}", "kind", kind, "any", family, "*", "event", object),
                           &result);
    if (r < 0)
        *state = (struct script_state){r, arena_strdup(batch->arena, error_message())};
}

void script_fold(struct batch *batch, void *state, const struct event *event)
{
    if (!((struct script_state *)state)->outcome)
        happen(batch, state, event, "",
               json_loadb(event->payload.text, event->payload.length,
                          JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL));
}

static json_t *named_json(struct named named)
{
    return named.name ? json_pack("{s:s, s:o*}", "name", named.name, "guid",
                                  named.persona ? json_integer(guid_of_persona(named.persona)) : NULL)
                      : json_null();
}

void script_fold_fact(struct batch *batch, void *state, const struct fact *fact)
{
    struct event cause = {.id = fact->event_id,
                          .at = fact->at,
                          .kind = fact->kind->name,
                          .audience = fact->secret ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC};
    /* A job finds a fact some time after it has happened, and only then can it be spoken of. */
    cause.at = batch->job ? batch->now : cause.at;
    if (!((struct script_state *)state)->outcome)
        happen(batch, state, &cause, "fact:",
               json_pack("{s:o, s:o, s:s?, s:I, s:b, s:s}", "doer", named_json(fact->story.doer), "object",
                         named_json(fact->object), "place", fact->story.place, "number",
                         (json_int_t)fact->story.number, "secret", fact->secret, "text",
                         fact_words(batch->arena, fact, &fact->story)));
}

int script_store(struct batch *batch, void *state)
{
    (void)batch;
    const struct script_state *ended = state;
    return ended->outcome ? errorf(ended->outcome, "%s", ended->error) : 0;
}

/* The time of its last run is stored, so a restart does not bring it forward. */
int script_tick(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    const json_t *timer = json_array_get(json_object_get(script_of(batch->handler)->declared, "timers"),
                                         (size_t)(batch->job - batch->handler->jobs));
    AUTO_JSON json_t *result = NULL;
    if (!batch_rested(batch, arena_printf(batch->arena, "#%s", batch->job->name), 0, batch->now,
                      member_number(timer, "interval")))
        return 0;
    int r = call_to_change(
        batch, &(struct event){.at = batch->now, .audience = AUDIENCE_PUBLIC}, "tick",
        json_pack("{s:I, s:I}", "run", member_number(timer, "run"), "first", batch->now / SECOND), &result);
    return MIN(r, 0);
}

static json_t *arguments_for(const struct asking *asking)
{
    const json_t *lookups = json_object_get(script_of(asking->handler)->declared, "lookups");
    return json_pack(
        "{s:O, s:o?, s:s}", "run",
        json_object_get(json_array_get(lookups, (size_t)(asking->lookup - asking->handler->lookups)), "run"),
        "first", asking->who ? character_json_of(asking->who) : NULL, "second",
        text_plain(asking->arena, asking->argument));
}

int script_look_up(const struct asking *asking, json_t **rows)
{
    struct batch batch = batch_for(asking);
    struct visit visit = {script_of(asking->handler), &batch,
                          &(struct event){.at = asking->now, .actor = asking->who}};
    AUTO_JSON json_t *result = NULL;
    int r = call(visit, "run", arguments_for(asking), &result);
    if (r < 0)
        return r == -EINVAL ? -EIO : r; /* it is not the asker's usage that is wrong */

    *rows = json_is_array(result)      ? json_incref(result)
            : json_object_size(result) ? json_pack("[O]", result)
                                       : json_array();
    bool is_sound = json_is_array(result) || json_is_object(result) || json_is_null(result);
    for (size_t i = 0; i < json_array_size(*rows); i++)
        is_sound &= json_is_object(json_array_get(*rows, i));
    view_cut(asking->view, *rows);
    return is_sound ? 0
                    : errorf(-EIO, "%s: a look-up must return a list of rows, each a table by column",
                             basename(visit.script->path));
}

int script_tell(struct notice *notice, const struct asking *asking)
{
    AUTO_JSON json_t *result = NULL;
    int has_run = call_to_change(notice->batch, notice->cause, "run", arguments_for(asking), &result);
    if (has_run <= 0)
        return has_run < 0 ? has_run : notice_only(notice, "console.broken");

    AUTO_JSON json_t *lines = json_is_array(result) ? json_incref(result) : json_pack("[O]", result);
    for (size_t i = 0; i < MIN(json_array_size(lines), (size_t)MOST_NOTICE_LINES); i++) {
        const json_t *line = json_array_get(lines, i);
        if (json_is_string(line) || json_is_number(line))
            notice_add_text(notice,
                            line_plain(asking->arena, json_is_string(line) ? json_string_value(line)
                                                                           : json_text(asking->arena, line)));
    }
    return 0;
}
