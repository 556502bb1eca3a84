#include "pipeline/settings/settings.h"

#include "core/address.h"
#include "core/error.h"
#include "core/text.h"
#include "core/units.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

const struct setting setting_table[SETTING_COUNT] = {
#define SETTING(section, key, type, fallback, least, most, help) \
    {#section, #key, SETTING_##type, fallback, least, most, help, offsetof(struct settings, section##_##key)},
#include "pipeline/settings/settings.def"
#undef SETTING
};

int setting_find(const char *name, const struct setting **setting)
{
    AUTO_ARENA struct arena arena = {0};
    const char *wanted = text_fold(&arena, name);
    const char *dot = strchr(wanted, '.');
    const char *nearest = NULL;
    size_t nearest_distance = 4; /* further than this, a suggestion is only noise */
    for (const struct setting *known = setting_table; known < setting_table + SETTING_COUNT; known++) {
        const char *full_name = arena_printf(&arena, "%s.%s", known->section, known->key);
        if (text_equal(wanted, full_name)) {
            *setting = known;
            return 0;
        }
        bool misplaced = text_equal(dot ? dot + 1 : wanted, known->key);
        size_t distance = MIN(text_edit_distance(wanted, full_name), misplaced ? 3 : SIZE_MAX);
        if (distance < nearest_distance) {
            nearest = full_name;
            nearest_distance = distance;
        }
    }
    if (nearest)
        return errorf(-EBADMSG, "unknown setting '%s'; did you mean %s?", name, nearest);
    return errorf(-EBADMSG, "unknown setting '%s'; `hearsay settings reference` lists them", name);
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
    void *field = (char *)settings + setting->offset;
    value = arena_strdup(arena, value);
    int r = parse(arena, setting, value, field);
    if (r < 0)
        return errorf(r, "%s: %s.%s: %s", where, setting->section, setting->key, error_message());
    const char *shown = setting->type == SETTING_CONNECTION ? connection_describe(arena, field) : value;
    if (text_equal(setting->key, "url"))
        shown = url_without_secrets(arena, value);
    settings->origins[setting - setting_table] = (struct setting_origin){source, where, shown};
    return 0;
}

void settings_set_defaults(struct arena *arena, struct settings *settings)
{
    *settings = (struct settings){0};
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++) {
        int r = settings_assign(arena, settings, setting, setting->fallback, FROM_DEFAULT, "default");
        assert(r == 0 && "a default in settings.def is not valid");
        (void)r;
    }
}

int64_t settings_amount(const struct settings *settings, const struct setting *setting)
{
    return *(const int64_t *)((const char *)settings + setting->offset);
}

const char *settings_worldserver_conf(const struct settings *settings)
{
    return *settings->install_worldserver_conf ? settings->install_worldserver_conf
                                               : settings->realm_worldserver_conf;
}
