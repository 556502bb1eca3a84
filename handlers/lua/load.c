/* Finds the files of handlers.folder, and turns what each declares into a handler. */
#include "core/file.h"
#include "handlers/lua/script.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_FILES = 100, LARGEST_FILE = 256 * 1024, LONGEST_HANDLER_NAME = 40 };

struct script *script_of(const struct handler *handler)
{
    return handler && handler->store == script_store ? (struct script *)handler : NULL;
}

static bool is_taken(struct arena *arena, const struct settings *settings, const char *name)
{
    setting_list all = settings_all(arena, settings);
    FOR_EACH (setting, all)
        if (text_equal((*setting)->section, name))
            return true;
    FOR_EACH_HANDLER (handler, settings->handlers)
        if (text_equal((*handler)->name, name) || text_equal((*handler)->open_section, name))
            return true;
    return false;
}

/* "Level-Up.lua" is level_up, and "chat.lua" is my_chat, since the name is also a section of the settings. */
static const char *name_for(struct arena *arena, const struct settings *settings, const char *path)
{
    char *name = text_fold(arena, text_plain(arena, basename(path))), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    for (char *c = text_cut(name, LONGEST_HANDLER_NAME); *c; c++)
        *c = (char)(!isascii(*c) || isalnum(*c) ? *c : '_');
    const char *unique = name;
    for (int tries = 1; is_taken(arena, settings, unique); tries++)
        unique =
            tries == 1 ? arena_printf(arena, "my_%s", name) : arena_printf(arena, "my_%s_%d", name, tries);
    return unique;
}

static const json_t *declared_item(const struct script *script, const char *list, size_t index)
{
    return json_array_get(json_object_get(script->declared, list), index);
}

/* Room for the list's items and the zeroed one after them. */
static void *array_for(struct arena *arena, const struct script *script, const char *list, size_t item_size)
{
    return arena_alloc(arena, (json_array_size(json_object_get(script->declared, list)) + 1) * item_size);
}

static bool is_alone(const struct batch *batch, const struct event *event)
{
    (void)event;
    return script_of(batch->handler)->takes_events_alone;
}

static int take_hooks_and_timers(struct arena *arena, struct script *script)
{
    struct hook *hooks = array_for(arena, script, "hooks", sizeof *hooks);
    struct job *jobs = array_for(arena, script, "timers", sizeof *jobs);
    const json_t *item;
    for (size_t i = 0; (item = declared_item(script, "hooks", i)); i++) {
        const char *kind = member_text(item, "kind"), *fact = strchr(kind, ':') ? strchr(kind, ':') + 1 : "*";
        if (*fact != '*' && !text_equal(fact_kind_named(fact)->name, fact))
            return errorf(-EINVAL, "hearsay.on: there is no fact of the kind %s", fact);
        hooks[i] = (struct hook){kind, script_fold, script_fold_fact, is_alone};
    }
    for (size_t i = 0; (item = declared_item(script, "timers", i)); i++)
        jobs[i] = (struct job){arena_printf(arena, "timer %zu", i + 1),
                               MIN(member_number(item, "interval"), 5 * SECOND), script_tick,
                               .waits_for_backlog = true};
    script->handler.on = hooks;
    script->handler.jobs = jobs;
    return 0;
}

static int take_kinds(struct arena *arena, const struct settings *settings, struct script *script)
{
    struct event_kind *kinds = array_for(arena, script, "kinds", sizeof *kinds);
    const json_t *item;
    for (size_t i = 0; (item = declared_item(script, "kinds", i)); i++) {
        const char *audience = member_text(json_object_get(item, "options"), "audience");
        kinds[i] = undeclared_event_kind;
        kinds[i].name = member_text(item, "name");
        kinds[i].fixed_deed = member_text(json_object_get(item, "options"), "deed");
        while (audience && !text_equal(audience, audience_name(kinds[i].audience)))
            if (kinds[i].audience++ == AUDIENCE_PUBLIC)
                return errorf(-EINVAL, "hearsay.kind: the audience is public, guild, party or private");
        const struct event_kind *rival = event_kind_named(arena, settings->handlers, kinds[i].name);
        if (rival && rival != &undeclared_event_kind)
            return errorf(-EINVAL, "hearsay.kind: %s is declared elsewhere", kinds[i].name);
    }
    script->handler.events = kinds;
    return 0;
}

static struct lookup lookup_from(struct arena *arena, const json_t *item)
{
    static const struct param params[] = {{"text", PARAM_TEXT, "[TEXT...]"}, {0}};
    const json_t *options = json_object_get(item, "options"), *keys = json_object_get(options, "columns");
    if (!options)
        return (struct lookup){arena_printf(arena, ".hs %s", member_text(item, "verb")),
                               member_text(item, "help"), .verb = member_text(item, "verb"),
                               .tell = script_tell};

    struct column *columns = arena_alloc(arena, (json_array_size(keys) + 1) * sizeof *columns);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        char *title = text_plain(arena, json_string_value(json_array_get(keys, i)));
        for (char *c = title; *c; c++)
            *c = (char)(isascii(*c) ? toupper(*c) : *c);
        columns[i] = (struct column){title, json_string_value(json_array_get(keys, i))};
    }
    const char *help = member_words(arena, options, "help", AS_IS);
    return (struct lookup){member_text(item, "name"),
                           help,
                           json_is_true(json_object_get(options, "private")) ? ON_COMMAND_LINE
                                                                             : ON_COMMAND_LINE | ON_SITE,
                           params,
                           .usual_limit = 50,
                           columns,
                           .run = script_look_up,
                           .about = help,
                           .verb = member_text(options, "verb"),
                           .question = member_text(options, "question")};
}

static int take_lookups(struct arena *arena, const struct settings *settings, struct script *script)
{
    struct lookup *lookups = array_for(arena, script, "lookups", sizeof *lookups);
    lookup_list known = lookups_of(arena, settings->handlers);
    const json_t *item;
    for (size_t i = 0; (item = declared_item(script, "lookups", i)); i++) {
        const struct lookup *own = &lookups[i];
        lookups[i] = lookup_from(arena, item);
        if (own->question && !strchr(own->question, ' '))
            return errorf(-EINVAL, "hearsay.lookup: a question has two words or more");
        if (text_equal(own->verb, "help") || text_equal(own->verb, "hs"))
            return errorf(-EINVAL, "the verb %s is taken", own->verb);
        FOR_EACH (rival, known) {
            if (own->verb && text_equal(own->verb, rival->lookup->verb))
                return errorf(-EINVAL, "the handler %s has the verb %s already", rival->handler->name,
                              own->verb);
            if (text_equal(own->name, rival->lookup->name))
                return errorf(-EINVAL, "the handler %s has the look-up %s already", rival->handler->name,
                              own->name);
        }
        LIST_ADD(arena, known, (struct offered_lookup){&script->handler, own});
    }
    script->handler.lookups = lookups;
    return 0;
}

static void release_json(void *value)
{
    json_decref(value);
}

/* After a failure, neither the script nor the settings have changed. */
static int run_source(struct arena *arena, struct settings *settings, ini_entries entries,
                      struct script *script, const char *source)
{
    struct script tried = *script;
    struct settings with_its_own = *settings;
    const char *file =
        text_cut(text_plain(arena, basename(script->path)), LONGEST_HANDLER_NAME + sizeof ".lua");
    json_t *declared = NULL;
    if (!text_is_utf8(source))
        return errorf(-EINVAL, "%s is not UTF-8; save it as UTF-8", file);
    tried.source = source;
    tried.sandbox = sandbox_new(arena, file, script_host);
    int r = sandbox_start(tried.sandbox, &(struct visit){&tried, .arena = arena, &with_its_own, entries},
                          source, &declared);
    arena_on_reset(arena, release_json, declared);
    TRY(r);

    tried.declared = declared;
    if (take_hooks_and_timers(arena, &tried) < 0 || take_kinds(arena, settings, &tried) < 0 ||
        take_lookups(arena, settings, &tried) < 0)
        return errorf(-EINVAL, "%s: %s", file, error_message());
    *script = tried;
    *settings = with_its_own;
    return 0;
}

int script_load(struct arena *arena, struct settings *settings, ini_entries entries, const char *path,
                const struct script *before, const struct script **loaded)
{
    struct script *script = ARENA_NEW(arena, struct script);
    struct handler *handler = &script->handler;
    *script = (struct script){{name_for(arena, settings, path), STAGE_LATE_EVENTS,
                               .state_size = sizeof(struct script_state), .store = script_store},
                              path};
    char *source;
    if (file_read_text(arena, path, LARGEST_FILE, &source) < 0 ||
        run_source(arena, settings, entries, script, source) < 0) {
        const char *flaw = arena_strdup(arena, error_message());
        bool has_old = before && before->source &&
                       run_source(arena, settings, entries, script, arena_strdup(arena, before->source)) >= 0;
        handler->flaw = has_old ? arena_printf(arena, "the version before it stays in use: %s", flaw) : flaw;
        /* Its settings cannot be known, and must not keep everything else from starting. */
        handler->open_section = handler->name;
    }
    *loaded = script;
    return settings_add_handler(arena, settings, handler);
}

static const struct script *version_in(const struct settings *previous, const char *path)
{
    for (const struct handler *const *handler = previous ? previous->handlers : NULL; handler && *handler;
         handler++)
        if (script_of(*handler) && text_equal(script_of(*handler)->path, path))
            return script_of(*handler);
    return NULL;
}

static int bring(struct arena *arena, struct settings *settings, ini_entries entries,
                 const struct settings *previous)
{
    const char *folder = settings_folder(arena, settings, SETTING_NAMED(handlers, folder));
    if (!folder)
        return 0;

    string_list paths;
    if (folder_files(arena, folder, ".lua", &paths) < 0)
        return errorf(-EIO, "handlers.folder: %s", error_message());
    if (paths.count > MOST_FILES)
        return errorf(-EBADMSG, "handlers.folder: %s has more than %d handlers", folder, MOST_FILES);
    const struct script *script;
    FOR_EACH (path, paths)
        if (!text_equal(basename(*path), "hearsay.d.lua")) /* the annotations, for an editor */
            TRY(script_load(arena, settings, entries, *path, version_in(previous, *path), &script));
    return 0;
}

HANDLER(lua, .is_always_on = true, .bring = bring, .commands = handler_commands);
