/* `hearsay handler`. */
#include "core/file.h"
#include "core/log.h"
#include "handlers/lua/script.h"
#include "knowledge/people/characters.h"
#include "pipeline/faults.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"

#include <stdio.h>

static json_t *describe(struct arena *arena, const struct settings *settings, const struct handler *handler)
{
    json_t *hooks = json_array(), *verbs = json_array(), *lookups = json_array(), *own = json_array();
    FOR_EACH_UNTIL (hook, handler->on, kind)
        json_array_append_new(hooks, json_string(hook->kind));
    FOR_EACH_UNTIL (lookup, handler->lookups, name) {
        if (lookup->verb)
            json_array_append_new(verbs, json_string(lookup->verb));
        if (lookup->reach & ON_COMMAND_LINE)
            json_array_append_new(lookups, json_string(lookup->name));
    }
    setting_list all = settings_all(arena, settings);
    FOR_EACH (setting, all)
        if (text_equal((*setting)->section, handler->name))
            json_array_append_new(own, json_string((*setting)->key));
    const char *state = !handler_is_on(handler, settings) ? "off" : handler->flaw ? "failed" : "ok";
    return json_pack("{s:s, s:s?, s:s, s:s?, s:o, s:o, s:o, s:o}", "name", handler->name, "file",
                     script_of(handler) ? text_plain(arena, script_of(handler)->path) : NULL, "state", state,
                     "error", handler->flaw ? text_plain(arena, handler->flaw) : NULL, "hooks", hooks,
                     "verbs", verbs, "lookups", lookups, "settings", own);
}

/* What is written needs no database. What has failed while running is added if there is one. */
static int list(struct invocation *call)
{
    const struct settings *settings = &call->settings;
    AUTO_JSON json_t *rows = json_array(), *faults = NULL;
    if (settings->realm_characters_database.database &&
        db_open(&settings->realm_characters_database, 5, &call->db) >= 0 && schema_require(call->db) >= 0)
        TRY(faults_list(call->db, settings, &faults));
    FOR_EACH_HANDLER (handler, settings->handlers) {
        json_t *row = describe(call->arena, settings, *handler), *fault;
        size_t i;
        json_array_foreach (faults, i, fault)
            if (text_equal(member_text(fault, "handler"), (*handler)->name))
                json_object_update_new(row, json_pack("{s:s, s:O}", "state", "failed", "error",
                                                      json_object_get(fault, "error")));
        json_array_append_new(rows, row);
    }
    return print_list(call, rows,
                      TABLE_COLUMNS({"HANDLER", "name"}, {"STATE", "state", AS_STATE}, {"HOOKS", "hooks"},
                                    {"VERBS", "verbs"}, {"FILE", "file"}, {"ERROR", "error"}),
                      "");
}

/* Loads the file beside the handlers in use, and in place of one that has its name. */
static int load_file(struct invocation *call, const struct script **script)
{
    struct arena *arena = call->arena;
    const char *path = call->arguments[0];
    struct settings in_use = call->settings, *settings = &call->settings;
    ini_entries entries = {0};
    settings->handlers = built_in_handlers();
    settings->added.count = settings->added.capacity = 0;
    FOR_EACH (added, in_use.added) {
        const char *section = (*added)->setting.section;
        const struct script *owner = script_of(handler_named(in_use.handlers, section));
        if (!owner || !text_equal(basename(owner->path), basename(path)))
            LIST_ADD(arena, settings->added, *added);
        else if ((*added)->origin.source != FROM_DEFAULT)
            LIST_ADD(arena, entries,
                     (struct ini_entry){arena_printf(arena, "%s.%s", section, (*added)->setting.key),
                                        (*added)->origin.shown, (*added)->origin.where});
    }
    FOR_EACH (entry, in_use.entries)
        LIST_ADD(arena, entries, *entry);
    FOR_EACH_HANDLER (handler, in_use.handlers)
        if (script_of(*handler) && !text_equal(basename(script_of(*handler)->path), basename(path)))
            settings->handlers = handlers_with(arena, settings->handlers, *handler);

    TRY(script_load(arena, settings, entries, path, NULL, script));
    return (*script)->handler.flaw ? errorf(-EBADMSG, "%s", (*script)->handler.flaw) : 0;
}

/* The settings may be unsound for the very lack of this file, so it does without them if it must. */
static int check(struct invocation *call)
{
    const struct script *script;
    if (settings_load(call->arena, cli_option(call, "config"), &call->settings) < 0) {
        log_warning("checking without the settings: %s", error_message());
        settings_set_defaults(call->arena, &call->settings);
    }
    TRY(load_file(call, &script));
    AUTO_JSON json_t *result = describe(call->arena, &call->settings, &script->handler);
    print_result(call, result, "The handler %s is sound.", script->handler.name);
    static const char *const lists[] = {"hooks", "verbs", "lookups", "settings"};
    for (size_t i = 0; !call->json && i < COUNT_OF(lists); i++)
        printf("  %-9s %s\n", lists[i], member_words(call->arena, result, lists[i], AS_IS));
    /* A mistyped kind would wait for ever, without a word. */
    FOR_EACH_UNTIL (hook, call->json ? NULL : script->handler.on, kind)
        if (event_kind_named(call->arena, call->settings.handlers, hook->kind) == &undeclared_event_kind)
            printf("hearsay writes no `%s` event, so a script of yours has to.\n", hook->kind);
    return 0;
}

/* By its id, or the latest of a kind. */
static int read_stored_event(struct batch *batch, const char *wanted, struct event *event)
{
    int64_t id;
    struct rows rows;
    if (!text_to_integer(wanted, &id))
        TRY(db_query_int(batch->db, &id, "SELECT MAX(id) FROM hearsay_events WHERE kind = ?",
                         text_plain(batch->arena, wanted)));
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT kind, payload, happened_at FROM hearsay_events WHERE id = ?", id));
    if (!rows.count)
        return errorf(-ESRCH,
                      "there is no event '%s'; give an id, a kind that has happened, or JSON with a \"kind\"",
                      wanted);
    TRY(event_parse(batch->arena, batch->settings->handlers, row_text(rows.items, 0), rows.items->cells[1],
                    event));
    event->id = (uint64_t)id;
    batch->now = event->at = row_time(rows.items, 2);
    return 0;
}

static int read_typed_line(struct invocation *call, struct batch *batch, struct event *event)
{
    struct character *who = ARENA_NEW(call->arena, struct character);
    if (call->argument_count < 3)
        return errorf(-EINVAL, "say who types it: hearsay handler try FILE '.hs VERB' NAME");
    TRY(character_named(call->db, call->arena, call->arguments[2], who));
    AUTO_JSON json_t *json = json_pack("{s:o, s:s, s:b}", "who", character_json_of(who), "text",
                                       text_plain(call->arena, call->arguments[1]), "gm", false);
    const char *payload = json_text(call->arena, json);
    TRY(event_parse(call->arena, call->settings.handlers, "command", (struct cell){payload, strlen(payload)},
                    event));
    event->at = batch->now;
    return 0;
}

/* The payload is the JSON itself, or what that has under "payload". */
static int read_event(struct invocation *call, struct batch *batch, struct event *event)
{
    enum { LARGEST_EVENT = 1024 * 1024 };
    const char *kind = call->argument_count > 2 ? call->arguments[1] : NULL,
               *given = call->arguments[call->argument_count - 1];
    char *text = text_trim(arena_strdup(call->arena, given));
    if (*text != '{' && strpbrk(text, "./"))
        TRY(file_read_text(call->arena, given, LARGEST_EVENT, &text));
    else if (*text != '{' && !kind)
        return read_stored_event(batch, text, event);

    json_error_t fault;
    AUTO_JSON json_t *json = json_loads(text, 0, &fault);
    if (!json)
        return errorf(-EINVAL, "the event is not JSON: %s", fault.text);
    kind = kind ? kind : member_text(json, "kind");
    if (!kind)
        return errorf(-EINVAL, "the event has no \"kind\"");
    const char *payload =
        json_text(call->arena,
                  json_is_object(json_object_get(json, "payload")) ? json_object_get(json, "payload") : json);
    TRY(event_parse(call->arena, call->settings.handlers, arena_strdup(call->arena, kind),
                    (struct cell){payload, strlen(payload)}, event));
    event->at = batch->now;
    return 0;
}

/* The line of a `command` event may be one of its verbs. */
static int try_verb(struct batch *batch, const struct event *event)
{
    char *rest = text_trim(text_plain(batch->arena, event->text));
    const char *word = strsep(&rest, " ");
    word = rest && text_equal(word, ".hs") ? strsep(&rest, " ") : word;
    struct notice notice = {batch, event, &(struct player){persona_of(event->actor)}};
    FOR_EACH_UNTIL (lookup, batch->handler->lookups, name)
        if (lookup->tell && text_equal(lookup->verb, word))
            TRY(lookup->tell(&notice, &(struct asking){batch->db, batch->arena, batch->settings, event->at,
                                                       .who = event->actor, rest ? rest : "", batch->handler,
                                                       lookup}));
    notice_send(&notice);
    return 0;
}

static json_t *effect(const char *kind, uint32_t speaker, uint32_t target, const char *subject,
                      const char *text, int64_t copper)
{
    return json_pack("{s:s, s:o?, s:o?, s:s?, s:s?, s:o?}", "kind", kind, "speaker",
                     speaker ? json_integer(speaker) : NULL, "target", target ? json_integer(target) : NULL,
                     "subject", subject, "text", text, "copper", copper ? json_integer(copper) : NULL);
}

/* Nothing is written: the batch is only looked at. */
static int try(struct invocation *call)
{
    const struct script *script;
    struct batch batch;
    struct event event;
    TRY(load_file(call, &script));
    TRY(cli_batch(call, &batch));
    TRY(STARTS_WITH(call->arguments[1], ".hs ") ? read_typed_line(call, &batch, &event)
                                                : read_event(call, &batch, &event));
    LIST_ADD(call->arena, batch.events, event);
    int r = batch_try(&batch, &script->handler);
    if (r >= 0 && event_is(&event, "command"))
        r = try_verb(&batch, &event);
    if (r < 0)
        return r == -EINVAL ? -EBADMSG : r;

    AUTO_JSON json_t *effects = json_array(), *values = values_changed(&batch);
    FOR_EACH (request, batch.requests)
        LIST_ADD(call->arena, batch.commands, request->command);
    FOR_EACH (c, batch.commands)
        json_array_append_new(effects, effect(command_kind_name(c->kind), c->speaker_guid, c->target_guid,
                                              c->subject, c->text, c->copper));
    FOR_EACH (fact, batch.facts)
        json_array_append_new(
            effects, effect("rumor", guid_of_persona(fact->witnesses.items[0]), 0, NULL, fact->text, 0));
    size_t i;
    json_t *value;
    json_array_foreach (values, i, value)
        if (*member_text(value, "name") != '#')
            json_array_append_new(effects,
                                  effect("store", 0, (uint32_t)member_number(value, "guid"),
                                         member_text(value, "name"),
                                         member_words(call->arena, value,
                                                      member_text(value, "text") ? "text" : "number", AS_IS),
                                         0));
    return print_list(call, effects,
                      TABLE_COLUMNS({"WOULD", "kind"}, {"BY", "speaker"}, {"FOR", "target"},
                                    {"SUBJECT", "subject"}, {"GOLD", "copper", AS_MONEY}, {"TEXT", "text"}),
                      "It would do nothing.");
}

const struct cli_command handler_commands[] = {
    {"handler list", "", "List the handlers, built in and your own, and say which fail.", NULL,
     NEEDS_SETTINGS, list, .about = "The mechanics, and your own in Lua", .section = "Setting up",
     .examples = EXAMPLES({"", "See whether a new file has been found"})},
    {"handler check", "FILE", "Load a Lua handler, and say what it declares or where it is wrong.", NULL,
     NEEDS_NOTHING, check, .examples = EXAMPLES({"falls.lua", "Check a file before a reload"})},
    {"handler try", "FILE EVENT [PAYLOAD]",
     "Show what a Lua handler would do with one event. Nothing is stored or said.", NULL, NEEDS_SCHEMA, try,
     .examples =
         EXAMPLES({"falls.lua death", "Try it on the latest death"},
                  {"falls.lua 1041", "Try it on one event of the feed"},
                  {"falls.lua '.hs falls' Ada", "Try its verb, as Ada"},
                  {"duel.lua duel event.json", "Try it on a payload of your own, from a file or as JSON"})},
    {0},
};
