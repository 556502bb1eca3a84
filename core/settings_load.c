#include "core/settings_load.h"

#include "core/error.h"
#include "core/file.h"
#include "core/ini_file.h"
#include "core/presets.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_WORLDSERVER_CONF = 4 * 1024 * 1024 };

static const struct {
    const char *key, *variable;
    int index;
} game_settings[] = {
    {"CharacterDatabaseInfo", "AC_CHARACTER_DATABASE_INFO", SETTING_INDEX_realm_characters_database},
    {"WorldDatabaseInfo", "AC_WORLD_DATABASE_INFO", SETTING_INDEX_realm_world_database},
    {"LoginDatabaseInfo", "AC_LOGIN_DATABASE_INFO", SETTING_INDEX_realm_login_database},
    {"DataDir", "AC_DATA_DIR", SETTING_INDEX_realm_data_dir},
};

static const char cities_section[] = "cities";

static int assign(struct arena *arena, struct settings *settings, struct ini_entry entry,
                  enum setting_source source)
{
    const struct setting *setting = NULL;
    struct city city = {0};
    size_t section_length = strlen(cities_section);
    bool is_city =
        strncasecmp(entry.name, cities_section, section_length) == 0 && entry.name[section_length] == '.';
    int r = is_city ? city_parse(arena, entry.name + section_length + 1, entry.value, &city)
                    : setting_find(entry.name, &setting);
    if (r < 0)
        return errorf(r, "%s: %s", entry.where, error_message());
    if (setting)
        return settings_assign(arena, settings, setting, entry.value, source, entry.where);
    city_put(arena, &settings->cities, city);
    return 0;
}

static void start_at_folder_of(struct arena *arena, const char *file, const char **path)
{
    const char *slash = strrchr(file, '/');
    if (slash && **path && **path != '/')
        *path = arena_printf(arena, "%.*s/%s", (int)(slash - file), file, *path);
}

static int read_own_file(struct arena *arena, const char *path, struct settings *settings)
{
    ini_entries entries;
    TRY(ini_file_read(arena, path, &entries));
    FOR_EACH (entry, entries)
        TRY(assign(arena, settings, *entry, FROM_FILE));

    start_at_folder_of(arena, path, &settings->realm_worldserver_conf);
    start_at_folder_of(arena, path, &settings->realm_data_dir);
    start_at_folder_of(arena, path, &settings->text_folder);
    start_at_folder_of(arena, path, &settings->model_key_file);
    return 0;
}

static bool is_section(const char *name)
{
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (strcasecmp(name, setting_table[i].section) == 0)
            return true;
    return strcasecmp(name, cities_section) == 0;
}

/* A variable outside our sections, such as HEARSAY_HOME in somebody's script, is not ours to refuse. */
static int read_own_variables(struct arena *arena, struct settings *settings)
{
    static const char prefix[] = "HEARSAY_";
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, prefix, strlen(prefix)) != 0)
            continue;
        char *value = arena_strdup(arena, *entry);
        const char *variable = strsep(&value, "=");
        char *key = arena_strdup(arena, variable + strlen(prefix));
        const char *section = strsep(&key, "_");
        if (!value || !key || !is_section(section))
            continue;
        const char *name = text_fold(arena, arena_printf(arena, "%s.%s", section, key));
        TRY(assign(arena, settings, (struct ini_entry){name, text_trim(value), variable}, FROM_ENVIRONMENT));
    }
    return 0;
}

static int read_docker_variables(struct arena *arena, struct settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(game_settings); i++) {
        const char *value = getenv(game_settings[i].variable);
        int index = game_settings[i].index;
        if (value && *value && settings->origins[index].source < FROM_DOCKER)
            TRY(settings_assign(arena, settings, &setting_table[index], value, FROM_DOCKER,
                                game_settings[i].variable));
    }
    return 0;
}

/* The game drops every quote. It knows no trailing comment, but one after a closing quote is plain enough. */
static char *unquote(char *text)
{
    char *close = *text == '"' ? strchr(text + 1, '"') : NULL;
    if (close && close[1 + strspn(close + 1, " \t")] == '#')
        *close = '\0';
    char *end = text;
    for (const char *c = text; *c; c++)
        if (*c != '"')
            *end++ = *c;
    *end = '\0';
    return text;
}

/* By the game's rules, so that we end up in the same database: keys match in their own letter case, and
 * the first of two wins. */
static int read_worldserver_conf(struct arena *arena, const char *path, struct settings *settings)
{
    AUTO_ARENA struct arena scratch = {0};
    char *rest;
    TRY(file_read_text(&scratch, path, LARGEST_WORLDSERVER_CONF, &rest));
    for (int line = 1; rest; line++) {
        char *value = strsep(&rest, "\n");
        const char *key = text_trim(strsep(&value, "="));
        for (size_t i = 0; value && i < COUNT_OF(game_settings); i++) {
            int index = game_settings[i].index;
            if (text_equal(key, game_settings[i].key) && settings->origins[index].source == FROM_DEFAULT)
                TRY(settings_assign(arena, settings, &setting_table[index], unquote(text_trim(value)),
                                    FROM_WORLDSERVER_CONF, arena_printf(arena, "%s:%d", path, line)));
        }
    }
    return 0;
}

static const char *usual_file(void)
{
    static const char *const places[] = {"hearsay.conf", "/etc/hearsay/hearsay.conf"};
    const char *named = getenv("HEARSAY_CONFIG");
    if (named && *named)
        return named;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (access(places[i], F_OK) == 0)
            return places[i];
    return NULL;
}

int settings_load(struct arena *arena, const char *path, struct settings *settings)
{
    settings_set_defaults(arena, settings);
    if (!path)
        path = usual_file();
    if (path)
        TRY(read_own_file(arena, path, settings));
    TRY(read_own_variables(arena, settings));
    TRY(presets_apply(arena, settings));

    /* The weakest sources come last, because ours say where the game's file is. */
    TRY(read_docker_variables(arena, settings));
    if (*settings->realm_worldserver_conf)
        TRY(read_worldserver_conf(arena, settings->realm_worldserver_conf, settings));
    return 0;
}
