#include "pipeline/handler.h"

static const struct handler *const *built_in = (const struct handler *const[]){NULL};

enum handler_stage stage_of(const struct handler *handler)
{
    if (handler->stage)
        return handler->stage;
    FOR_EACH_UNTIL (hook, handler->on, kind)
        if (strchr(hook->kind, ':'))
            return STAGE_FACTS;
    return STAGE_EVENTS;
}

static int by_stage(const void *left, const void *right)
{
    const struct handler *a = *(const struct handler *const *)left,
                         *b = *(const struct handler *const *)right;
    return stage_of(a) != stage_of(b) ? COMPARE(stage_of(a), stage_of(b)) : strcmp(a->name, b->name);
}

const struct handler *const *handlers_with(struct arena *arena, const struct handler *const *handlers,
                                           const struct handler *another)
{
    LIST_OF(const struct handler *) all = {0};
    FOR_EACH_HANDLER (handler, handlers)
        LIST_ADD(arena, all, *handler);
    LIST_ADD(arena, all, another);
    LIST_SORT(all, by_stage);
    LIST_ADD(arena, all, NULL);
    return all.items;
}

void handler_register(const struct handler *handler)
{
    static struct arena forever;
    built_in = handlers_with(&forever, built_in, handler);
}

const struct handler *const *built_in_handlers(void)
{
    return built_in;
}

bool handler_is_on(const struct handler *handler, const struct settings *settings)
{
    const struct setting *enabled =
        handler->is_always_on ? NULL : setting_in(settings, handler->name, "enabled");
    return !enabled || settings_value(settings, enabled).is_on;
}

union setting_value own_setting(const struct batch *batch, const char *key)
{
    const struct setting *setting = setting_in(batch->settings, batch->handler->name, key);
    if (!setting)
        error_defer("there is no setting %s.%s", batch->handler->name, key);
    return setting ? settings_value(batch->settings, setting) : (union setting_value){.amount = 1};
}

const struct handler *handler_named(const struct handler *const *handlers, const char *name)
{
    FOR_EACH_HANDLER (handler, handlers)
        if (text_equal((*handler)->name, name))
            return *handler;
    return NULL;
}

bool is_handler_on(const struct settings *settings, const char *name)
{
    const struct handler *handler = handler_named(settings->handlers, name);
    return handler && handler_is_on(handler, settings);
}

static bool matches(const char *pattern, const char *kind)
{
    return *pattern == '*' || strcmp(pattern, kind) == 0;
}

bool hook_takes_event(const struct hook *hook, const char *kind)
{
    return matches(hook->kind, kind) && !strchr(hook->kind, ':');
}

bool hook_takes_fact(const struct hook *hook, const char *kind)
{
    const char *colon = strchr(hook->kind, ':');
    return colon && matches(colon + 1, kind);
}

event_kind_list event_kinds(struct arena *arena, const struct handler *const *handlers)
{
    event_kind_list kinds = {0};
    FOR_EACH_UNTIL (kind, shared_event_kinds, name)
        LIST_ADD(arena, kinds, kind);
    FOR_EACH_HANDLER (handler, handlers)
        FOR_EACH_UNTIL (kind, (*handler)->events, name)
            LIST_ADD(arena, kinds, kind);
    return kinds;
}

const struct event_kind *event_kind_named(struct arena *arena, const struct handler *const *handlers,
                                          const char *name)
{
    event_kind_list kinds = event_kinds(arena, handlers);
    FOR_EACH (kind, kinds)
        if (text_equal((*kind)->name, name))
            return *kind;
    FOR_EACH_HANDLER (handler, handlers)
        FOR_EACH_UNTIL (hook, (*handler)->on, kind)
            if (*hook->kind != '*' && hook_takes_event(hook, name))
                return &undeclared_event_kind;
    return NULL;
}

int event_parse(struct arena *arena, const struct handler *const *handlers, const char *kind,
                struct cell payload, struct event *event)
{
    const struct event_kind *declared = event_kind_named(arena, handlers, kind);
    if (!declared)
        return errorf(-EBADMSG, "unknown kind '%s'", kind);
    TRY(event_read(arena, declared, payload, event));
    event->kind = kind;
    return 0;
}
