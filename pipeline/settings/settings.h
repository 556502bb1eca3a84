/* The settings of settings.def, here and in each handler's folder, as a struct: feed.batch_size is
 * settings->feed_batch_size. */
#pragma once

#include "core/db/connection.h"
#include "core/ini_file.h"
#include "core/string_list.h"

struct handler;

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
#include "pipeline/settings/all.def"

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

/* What is shown of a value that is a secret as a whole. */
#define HIDDEN_VALUE "***"

struct setting_origin {
    enum setting_source source;
    const char *where; /* a file and line, or a variable */
    const char *shown; /* the value as written, less any password */
};

/* A setting that is not known when the program is built: a Lua handler's, or an `enabled` that comes free. */
struct added_setting {
    struct setting setting;
    struct setting_origin origin;
    union setting_value {
        const char *text;
        bool is_on;
        int64_t amount; /* a number, a duration or money */
    } value;
};

struct settings {
#define SETTING(section, key, type, ...) setting_##type section##_##key;
#include "pipeline/settings/all.def"

    struct setting_origin origins[SETTING_COUNT];
    LIST_OF(struct added_setting *) added;
    ini_entries entries; /* of the handlers' open sections, as "section.key" */
    const struct handler *const *handlers;
};

/* With the built-in handlers. */
void settings_set_defaults(struct arena *arena, struct settings *settings);

/* Adds the handler and its settings, at their defaults. A default that does not parse is an error. */
MUST_CHECK int settings_add_handler(struct arena *arena, struct settings *settings,
                                    const struct handler *handler);

MUST_CHECK int settings_add(struct arena *arena, struct settings *settings, const char *section,
                            struct setting setting);

/* Each section's settings come together. */
typedef LIST_OF(const struct setting *) setting_list;
setting_list settings_all(struct arena *arena, const struct settings *settings);

/* NULL if there is none. */
const struct setting *setting_in(const struct settings *settings, const char *section, const char *key);
/* Takes "section.key" in any letter case. An unknown name is an error that suggests a known one. */
MUST_CHECK int setting_find(const struct settings *settings, const char *name,
                            const struct setting **setting);

/* Checks the value and keeps it. The error starts with `where`. */
MUST_CHECK int settings_assign(struct arena *arena, struct settings *settings, const struct setting *setting,
                               const char *value, enum setting_source source, const char *where);

union setting_value settings_value(const struct settings *settings, const struct setting *setting);
const struct setting_origin *settings_origin(const struct settings *settings, const struct setting *setting);

/* The folder that the setting names. NULL if it is empty, or is the default and does not exist. */
const char *settings_folder(struct arena *arena, const struct settings *settings,
                            const struct setting *setting);

/* The game's file as `hearsay init` found it, or else realm.worldserver_conf. "" if neither is set. */
const char *settings_worldserver_conf(const struct settings *settings);
