/* The settings of settings.def, as a struct: feed.batch_size is settings->feed_batch_size. */
#pragma once

#include "core/db/connection.h"
#include "core/string_list.h"
#include "pipeline/settings/city_box.h"

enum setting_type {
    SETTING_TEXT,
    SETTING_PATTERNS,
    SETTING_ADDRESS,
    SETTING_HOSTS,
    SETTING_CONNECTION,
    SETTING_SWITCH,
    SETTING_NUMBER,
    SETTING_DURATION,
    SETTING_MONEY
};

typedef const char *setting_TEXT;
typedef string_list setting_PATTERNS;
typedef const char *setting_ADDRESS; /* HOST:PORT, or empty */
typedef string_list setting_HOSTS;
typedef struct connection setting_CONNECTION;
typedef bool setting_SWITCH;
typedef int64_t setting_NUMBER;
typedef int64_t setting_DURATION; /* milliseconds */
typedef int64_t setting_MONEY;    /* copper */

enum {
#define SETTING(section, key, ...) SETTING_INDEX_##section##_##key,
#include "pipeline/settings/settings.def"
#undef SETTING
    SETTING_COUNT
};

struct setting {
    const char *section, *key;
    enum setting_type type;
    const char *fallback, *least, *most, *help;
    size_t offset;
};

extern const struct setting setting_table[SETTING_COUNT];

#define SETTING_NAMED(section, key) (&setting_table[SETTING_INDEX_##section##_##key])

/* Weakest first. */
enum setting_source { FROM_DEFAULT, FROM_WORLDSERVER_CONF, FROM_DOCKER, FROM_FILE, FROM_ENVIRONMENT };

struct setting_origin {
    enum setting_source source;
    const char *where; /* a file and line, or a variable */
    const char *shown; /* the value as written, less any password */
};

struct settings {
#define SETTING(section, key, type, ...) setting_##type section##_##key;
#include "pipeline/settings/settings.def"
#undef SETTING
    struct setting_origin origins[SETTING_COUNT];
    city_list cities; /* the [cities] section, whose keys are the admin's own */
};

void settings_set_defaults(struct arena *arena, struct settings *settings);

/* Takes "section.key" in any letter case. An unknown name is an error that suggests a known one. */
MUST_CHECK int setting_find(const char *name, const struct setting **setting);

/* Checks the value and keeps it. The error starts with `where`. */
MUST_CHECK int settings_assign(struct arena *arena, struct settings *settings, const struct setting *setting,
                               const char *value, enum setting_source source, const char *where);

/* The value of a number, a duration or an amount of money. */
int64_t settings_amount(const struct settings *settings, const struct setting *setting);

/* The game's file as `hearsay init` found it, or else realm.worldserver_conf. "" if neither is set. */
const char *settings_worldserver_conf(const struct settings *settings);
