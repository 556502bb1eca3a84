#include "pipeline/lookup.h"

#include "core/units.h"
#include "pipeline/handler.h"

const char *given_text(given_list given, const char *name)
{
    for (size_t i = given.count; i-- > 0;)
        if (text_equal(given.items[i].name, name))
            return given.items[i].text;
    return NULL;
}

int64_t given_number(given_list given, const char *name)
{
    int64_t number;
    const char *text = given_text(given, name);
    return text && text_to_integer(text, &number) ? number : 0;
}

lookup_list lookups_of(struct arena *arena, const struct handler *const *handlers)
{
    lookup_list lookups = {0};
    FOR_EACH_HANDLER (handler, handlers)
        FOR_EACH_UNTIL (lookup, (*handler)->lookups, name)
            LIST_ADD(arena, lookups, (struct offered_lookup){*handler, lookup});
    return lookups;
}

const struct param *argument_of(const struct lookup *lookup)
{
    FOR_EACH_UNTIL (param, lookup->params, name)
        if (!param->help)
            return param;
    return NULL;
}

const char *route_of(struct arena *arena, const struct lookup *lookup)
{
    char *route = arena_strdup(arena, lookup->name), *space = strchr(route, ' ');
    if (space)
        *space = '/';
    return route;
}

const char *needed_by(const struct lookup *lookup)
{
    const struct param *argument = argument_of(lookup);
    return argument && *argument->shown != '[' ? argument->name : NULL;
}

int lookup_rows(const struct asking *asking, json_t **rows)
{
    const struct lookup *lookup = asking->lookup;
    if (!lookup->list)
        return error_deferred(lookup->run(asking, rows));
    AUTO_CATALOG struct catalog catalog = {0};
    TRY(lookup->list(asking, &catalog));
    return error_deferred(catalog_whole(&catalog, rows));
}

int lookup_by_name(struct asking asking, const char *name, json_t **rows)
{
    lookup_list lookups = lookups_of(asking.arena, asking.settings->handlers);
    FOR_EACH (offered, lookups) {
        asking.handler = offered->handler;
        asking.lookup = offered->lookup;
        if (text_equal(offered->lookup->name, name) && (offered->lookup->run || offered->lookup->list))
            return lookup_rows(&asking, rows);
    }
    return errorf(-ESRCH, "no handler offers `%s`", name);
}

const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void add_words(struct text *words, json_t *value)
{
    size_t index;
    const char *key;
    json_t *item;
    size_t start = words->length;
    if (json_is_string(value)) {
        text_add(words, json_string_value(value));
    } else if (json_is_number(value)) {
        text_addf(words, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        text_add(words, json_is_true(value) ? "yes" : "no");
    } else if (json_array_size(value)) {
        json_array_foreach (value, index, item) {
            text_add(words, index ? ", " : "");
            add_words(words, item);
        }
    } else if (json_object_size(value)) {
        json_object_foreach (value, key, item) {
            text_addf(words, "%s%s ", words->length > start ? ", " : "", key);
            add_words(words, item);
        }
    } else {
        text_add(words, "-");
    }
}

const char *member_words(struct arena *arena, const json_t *object, const char *key, enum cell_style style)
{
    json_t *value = json_object_get(object, key);
    if (style == AS_MONEY && json_is_integer(value))
        return money_words(arena, json_integer_value(value));
    if (style == AS_PERCENT && json_is_number(value))
        return arena_printf(arena, "%.1f%%", 100 * json_number_value(value));
    if (style == AS_TIME && json_is_string(value))
        return arena_printf(arena, "%.10s %.8s", json_string_value(value),
                            json_string_value(value) + sizeof "YYYY-MM-DD");
    struct text words = {.arena = arena};
    add_words(&words, value);
    return text_plain(arena, text_string(&words));
}

int64_t member_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
