#include "pipeline/settings/settings.h"

#include "core/address.h"
#include "core/error.h"
#include "core/text.h"
#include "core/units.h"
#include "pipeline/handler.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <unistd.h>

const struct setting setting_table[SETTING_COUNT] = {
#define SETTING(section, key, type, fallback, least, most, help) \
    {#section, #key, SETTING_##type, fallback, least, most, help, offsetof(struct settings, section##_##key)},
#include "pipeline/settings/all.def"

};

setting_list settings_all(struct arena *arena, const struct settings *settings)
{
    setting_list all = {0};
    for (size_t i = 0; i < SETTING_COUNT + settings->added.count; i++) {
        const struct setting *setting =
            i < SETTING_COUNT ? &setting_table[i] : &settings->added.items[i - SETTING_COUNT]->setting;
        size_t after = all.count;
        while (after && !text_equal(all.items[after - 1]->section, setting->section))
            after--;
        LIST_ADD(arena, all, setting);
        for (size_t at = all.count - 1; after && at > after; at--) {
            all.items[at] = all.items[at - 1];
            all.items[at - 1] = setting;
        }
    }
    return all;
}

const struct setting *setting_in(const struct settings *settings, const char *section, const char *key)
{
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++)
        if (*setting->key == *key && text_equal(setting->key, key) && text_equal(setting->section, section))
            return setting;
    FOR_EACH (added, settings->added)
        if (text_equal((*added)->setting.key, key) && text_equal((*added)->setting.section, section))
            return &(*added)->setting;
    return NULL;
}

int setting_find(const struct settings *settings, const char *name, const struct setting **setting)
{
    AUTO_ARENA struct arena arena = {0};
    struct guess guess = {.typed = text_fold(&arena, name)};
    const char *dot = strchr(guess.typed, '.'), *misplaced = NULL;
    *setting =
        dot ? setting_in(settings, arena_copy(&arena, guess.typed, (size_t)(dot - guess.typed)), dot + 1)
            : NULL;
    if (*setting)
        return 0;

    setting_list all = settings_all(&arena, settings);
    FOR_EACH (known, all) {
        const char *full_name = arena_printf(&arena, "%s.%s", (*known)->section, (*known)->key);
        guess_offer(&guess, full_name, full_name);
        if (!misplaced && text_equal(dot ? dot + 1 : guess.typed, (*known)->key))
            misplaced = full_name;
    }
    if (guess.meant || misplaced)
        return errorf(-EBADMSG, "unknown setting '%s'; did you mean %s?", name,
                      guess.meant ? guess.meant : misplaced);
    return errorf(
        -EBADMSG,
        "unknown setting '%s'; `hearsay settings reference` lists them. That of a Lua handler goes with its file",
        name);
}

/* NULL for a setting of the table. */
static const struct added_setting *as_added(const struct settings *settings, const struct setting *setting)
{
    FOR_EACH (added, settings->added)
        if (&(*added)->setting == setting)
            return *added;
    return NULL;
}

static const void *field_of(const struct settings *settings, const struct setting *setting)
{
    const struct added_setting *added = as_added(settings, setting);
    return added ? (const char *)&added->value : (const char *)settings + setting->offset;
}

union setting_value settings_value(const struct settings *settings, const struct setting *setting)
{
    union setting_value value = {0};
    memcpy(&value, field_of(settings, setting),
           setting->type == SETTING_SWITCH ? sizeof(bool) : sizeof value);
    return value;
}

const struct setting_origin *settings_origin(const struct settings *settings, const struct setting *setting)
{
    const struct added_setting *added = as_added(settings, setting);
    return added ? &added->origin : &settings->origins[setting - setting_table];
}

static int parse_switch(const char *text, bool *on)
{
    static const char *const off_then_on[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(off_then_on); i++) {
        if (strcasecmp(text, off_then_on[i]) == 0) {
            *on = i % 2;
            return 0;
        }
    }
    return errorf(-EBADMSG, "'%s' is neither on nor off", text);
}

static int parse_amount(enum setting_type type, const char *text, int64_t *amount)
{
    if (type == SETTING_DURATION)
        return duration_parse(text, amount);
    if (type == SETTING_MONEY)
        return money_parse(text, amount);
    return text_to_integer(text, amount) ? 0 : errorf(-EBADMSG, "'%s' is not a whole number", text);
}

static int parse_in_range(const struct setting *setting, const char *text, int64_t *amount)
{
    int64_t least, most;
    TRY(parse_amount(setting->type, setting->least, &least));
    TRY(parse_amount(setting->type, setting->most, &most));
    TRY(parse_amount(setting->type, text, amount));
    if (*amount < least || *amount > most)
        return errorf(-EBADMSG, "%s is out of range (%s to %s)", text, setting->least, setting->most);
    return 0;
}

/* Each travels to the script in a row of hearsay_control. No player can type the bar that stands between. */
static int parse_patterns(struct arena *arena, const char *text, string_list *patterns)
{
    enum { MOST_PATTERNS = 40, LONGEST_PATTERN = 255 };
    *patterns = (string_list){0};
    if (!text_is_utf8(text))
        return errorf(-EBADMSG, "the value is not UTF-8");
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *pattern = text_trim(strsep(&rest, "|"));
        if (strlen(pattern) > LONGEST_PATTERN)
            return errorf(-EBADMSG, "a pattern is longer than %d bytes", LONGEST_PATTERN);
        if (*pattern && !pattern[strspn(pattern, "* ")])
            return errorf(-EBADMSG, "'%s' would match all talk; a pattern needs some text of its own",
                          pattern);
        if (*pattern)
            LIST_ADD(arena, *patterns, pattern);
    }
    return patterns->count > MOST_PATTERNS
               ? errorf(-EBADMSG, "there are more than %d patterns", MOST_PATTERNS)
               : 0;
}

static int check_host(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("-._", *c))
            return errorf(-EBADMSG, "'%s' must be a bare name in ASCII, with no scheme, port or wildcard",
                          name);
    return 0;
}

static int check_address(struct arena *arena, const char *text)
{
    struct address address;
    TRY(address_parse(arena, text, &address));
    if (address.path)
        return errorf(-EBADMSG, "'%s' is not HOST:PORT or [IPV6]:PORT", text);
    return *text == '[' ? 0 : check_host(address.host);
}

static int parse_hosts(struct arena *arena, const char *text, string_list *hosts)
{
    *hosts = (string_list){0};
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *name = text_trim(strsep(&rest, ", \t"));
        TRY(check_host(name));
        if (*name)
            LIST_ADD(arena, *hosts, name);
    }
    return 0;
}

static int parse(struct arena *arena, const struct setting *setting, const char *text, void *field)
{
    enum { LONGEST_VALUE = 4096 };
    if (strlen(text) > LONGEST_VALUE)
        return errorf(-EBADMSG, "the value is longer than %d bytes", LONGEST_VALUE);
    switch (setting->type) {
    case SETTING_TEXT:
        *(const char **)field = text;
        return 0;
    case SETTING_PATTERNS:
        return parse_patterns(arena, text, field);
    case SETTING_ADDRESS:
        *(const char **)field = text;
        return *text ? check_address(arena, text) : 0;
    case SETTING_HOSTS:
        return parse_hosts(arena, text, field);
    case SETTING_CONNECTION:
        return connection_parse(arena, text, field);
    case SETTING_SWITCH:
        return parse_switch(text, field);
    default:
        return parse_in_range(setting, text, field);
    }
}

/* A password comes before the last @, and some services take a key in the query. */
static const char *url_without_secrets(struct arena *arena, const char *url)
{
    const char *at = strrchr(url, '@'), *scheme_end = strstr(url, "://");
    int scheme = at && scheme_end && scheme_end < at ? (int)(scheme_end - url) + 3 : 0;
    const char *rest = at ? at : url;
    return arena_printf(arena, "%.*s%s%.*s%s", scheme, url, at ? "***" : "", (int)strcspn(rest, "?"), rest,
                        strchr(rest, '?') ? "?***" : "");
}

int settings_assign(struct arena *arena, struct settings *settings, const struct setting *setting,
                    const char *value, enum setting_source source, const char *where)
{
    void *field = (void *)field_of(settings, setting);
    value = arena_strdup(arena, value);
    int r = parse(arena, setting, value, field);
    if (r < 0)
        return errorf(r, "%s: %s.%s: %s", where, setting->section, setting->key, error_message());
    const char *shown = setting->type == SETTING_CONNECTION ? connection_describe(arena, field) : value;
    if (text_equal(setting->key, "url"))
        shown = url_without_secrets(arena, value);
    if (text_equal(setting->key, "webhook") && *value)
        shown = HIDDEN_VALUE; /* its path is the secret */
    *(struct setting_origin *)settings_origin(settings, setting) =
        (struct setting_origin){source, where, shown};
    return 0;
}

int settings_add(struct arena *arena, struct settings *settings, const char *section, struct setting setting)
{
    struct added_setting *added = ARENA_NEW(arena, struct added_setting);
    added->setting = setting;
    added->setting.section = section;
    LIST_ADD(arena, settings->added, added);
    return settings_assign(arena, settings, &added->setting, setting.fallback, FROM_DEFAULT, "default");
}

int settings_add_handler(struct arena *arena, struct settings *settings, const struct handler *handler)
{
    const char *help = arena_printf(arena, "Run the handler %s", handler->name);
    if (!handler->is_always_on && !setting_in(settings, handler->name, "enabled"))
        TRY(settings_add(arena, settings, handler->name,
                         (struct setting){"", "enabled", SETTING_SWITCH, "on", "", "", help}));
    FOR_EACH_UNTIL (setting, handler->settings, key)
        TRY(settings_add(arena, settings, handler->name, *setting));
    settings->handlers = handlers_with(arena, settings->handlers, handler);
    return 0;
}

void settings_set_defaults(struct arena *arena, struct settings *settings)
{
    static const struct handler *const none[] = {NULL};
    *settings = (struct settings){.handlers = none};
    int failures = 0;
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++)
        failures += settings_assign(arena, settings, setting, setting->fallback, FROM_DEFAULT, "default") < 0;
    FOR_EACH_HANDLER (handler, built_in_handlers())
        failures += settings_add_handler(arena, settings, *handler) < 0;
    assert(!failures && "a default in a settings.def is not valid");
    (void)failures;
}

const char *settings_worldserver_conf(const struct settings *settings)
{
    return *settings->install_worldserver_conf ? settings->install_worldserver_conf
                                               : settings->realm_worldserver_conf;
}

const char *settings_folder(struct arena *arena, const struct settings *settings,
                            const struct setting *setting)
{
    const char *folder = settings_value(settings, setting).text, *root = getenv("HEARSAY_ROOT");
    bool is_default = settings_origin(settings, setting)->source == FROM_DEFAULT;
    folder = is_default && root ? arena_printf(arena, "%s%s", root, folder) : folder;
    return !*folder || (is_default && access(folder, F_OK) != 0) ? NULL : folder;
}
