#include "pipeline/settings/load.h"

#include "core/error.h"
#include "core/ini_file.h"
#include "core/text.h"
#include "pipeline/settings/game_conf.h"
#include "pipeline/settings/presets.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *key;
    int index;
} game_settings[] = {
    {"CharacterDatabaseInfo", SETTING_INDEX_realm_characters_database},
    {"WorldDatabaseInfo", SETTING_INDEX_realm_world_database},
    {"LoginDatabaseInfo", SETTING_INDEX_realm_login_database},
    {"DataDir", SETTING_INDEX_realm_data_dir},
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
    int r = is_city ? city_define(arena, entry.name + section_length + 1, entry.value, &city)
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
    int r = ini_file_read(arena, path, &entries);
    if (r < 0)
        return access(path, R_OK) != 0 && errno == EACCES ? errorf(r, "%s; try sudo", error_message()) : r;
    FOR_EACH (entry, entries)
        TRY(assign(arena, settings, *entry, FROM_FILE));

    start_at_folder_of(arena, path, &settings->realm_worldserver_conf);
    start_at_folder_of(arena, path, &settings->realm_data_dir);
    start_at_folder_of(arena, path, &settings->text_folder);
    start_at_folder_of(arena, path, &settings->model_key_file);
    start_at_folder_of(arena, path, &settings->pool_socket);
    start_at_folder_of(arena, path, &settings->pool_token_file);
    start_at_folder_of(arena, path, &settings->web_token_file);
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

/* An empty variable counts as unset, since a compose file passes on those that have no value. */
static int read_game_settings(struct arena *arena, struct settings *settings)
{
    AUTO_ARENA struct arena scratch = {0};
    const struct game_conf *conf;
    TRY(game_conf_load(&scratch, settings->realm_worldserver_conf, &conf));
    for (size_t i = 0; i < COUNT_OF(game_settings); i++) {
        const char *variable = game_conf_variable(&scratch, game_settings[i].key), *text = getenv(variable);
        enum setting_source source = text && *text ? FROM_DOCKER : FROM_WORLDSERVER_CONF;
        struct game_value value = source == FROM_DOCKER
                                      ? (struct game_value){text, variable}
                                      : game_conf_get_from_files(conf, game_settings[i].key);
        int index = game_settings[i].index;
        if (value.text && settings->origins[index].source < source)
            TRY(settings_assign(arena, settings, &setting_table[index], value.text, source,
                                arena_strdup(arena, value.where)));
    }
    return 0;
}

const char *settings_usual_file(struct arena *arena)
{
    const char *named = getenv("HEARSAY_CONFIG"), *root = getenv("HEARSAY_ROOT");
    const char *places[] = {"hearsay.conf",
                            arena_printf(arena, "%s/etc/hearsay/hearsay.conf", root ? root : "")};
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
        path = settings_usual_file(arena);
    if (path)
        TRY(read_own_file(arena, path, settings));
    TRY(read_own_variables(arena, settings));
    TRY(presets_apply(arena, settings));

    /* The weakest sources come last, because ours say where the game's file is. */
    return read_game_settings(arena, settings);
}
