#include "pipeline/settings/load.h"

#include "core/error.h"
#include "core/ini_file.h"
#include "core/text.h"
#include "pipeline/handler.h"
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

/* NULL unless the section is one whose keys are the admin's own. */
static const struct handler *owner_of(const struct settings *settings, const char *section, size_t length)
{
    FOR_EACH_HANDLER (handler, settings->handlers) {
        const char *open = (*handler)->open_section;
        if (open && strlen(open) == length && strncasecmp(section, open, length) == 0)
            return *handler;
    }
    return NULL;
}

static int assign(struct arena *arena, struct settings *settings, struct ini_entry entry,
                  enum setting_source source)
{
    const struct setting *setting = NULL;
    const char *dot = strchr(entry.name, '.');
    const struct handler *owner = dot ? owner_of(settings, entry.name, (size_t)(dot - entry.name)) : NULL;
    int r = setting_find(settings, entry.name, &setting);
    owner = r < 0 ? owner : NULL;
    if (owner)
        r = owner->check_entry ? owner->check_entry(arena, dot + 1, entry.value) : 0;
    if (r < 0)
        return errorf(r, "%s: %s", entry.where, error_message());
    if (!owner)
        return settings_assign(arena, settings, setting, entry.value, source, entry.where);
    entry.name = arena_printf(arena, "%s%s", owner->open_section, dot);
    LIST_ADD(arena, settings->entries, entry);
    return 0;
}

static void start_at_folder_of(struct arena *arena, const char *file, const char **path)
{
    const char *slash = strrchr(file, '/');
    if (slash && **path && **path != '/')
        *path = arena_printf(arena, "%.*s/%s", (int)(slash - file), file, *path);
}

static int read_own_file(struct arena *arena, const char *path, ini_entries *entries)
{
    int r = ini_file_read(arena, path, entries);
    return r < 0 && access(path, R_OK) != 0 && errno == EACCES ? errorf(r, "%s; try sudo", error_message())
                                                               : r;
}

static int assign_from_file(struct arena *arena, const char *path, ini_entries entries,
                            struct settings *settings)
{
    FOR_EACH (entry, entries)
        TRY(assign(arena, settings, *entry, FROM_FILE));
    const char **paths[] = {
        &settings->realm_worldserver_conf, &settings->realm_data_dir, &settings->text_folder,
        &settings->handlers_folder,        &settings->model_key_file, &settings->pool_socket,
        &settings->pool_token_file,        &settings->web_token_file};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        start_at_folder_of(arena, path, paths[i]);
    return 0;
}

/* Each HEARSAY_NAME=VALUE, as an entry whose name is still "section_key". */
static ini_entries own_variables(struct arena *arena)
{
    static const char prefix[] = "HEARSAY_";
    ini_entries entries = {0};
    for (char **entry = environ; *entry; entry++) {
        char *value = strncmp(*entry, prefix, strlen(prefix)) == 0 ? arena_strdup(arena, *entry) : NULL;
        const char *variable = strsep(&value, "=");
        if (value)
            LIST_ADD(
                arena, entries,
                (struct ini_entry){text_fold(arena, variable + strlen(prefix)), text_trim(value), variable});
    }
    return entries;
}

/* Of the longest section that the name starts with, or 0. */
static size_t section_length(struct arena *arena, const struct settings *settings, const char *name)
{
    size_t longest = owner_of(settings, name, strcspn(name, "_")) ? strcspn(name, "_") : 0;
    setting_list all = settings_all(arena, settings);
    FOR_EACH (setting, all) {
        size_t length = strlen((*setting)->section);
        if (strncmp(name, (*setting)->section, length) == 0 && name[length] == '_')
            longest = MAX(longest, length);
    }
    return name[longest] ? longest : 0;
}

/* A variable outside our sections, such as HEARSAY_HOME in somebody's script, is not ours to refuse. */
static int assign_from_variables(struct arena *arena, ini_entries variables, struct settings *settings)
{
    FOR_EACH (variable, variables) {
        int length = (int)section_length(arena, settings, variable->name);
        struct ini_entry entry = *variable;
        entry.name =
            arena_printf(arena, "%.*s.%s", length, variable->name, variable->name + length + (length > 0));
        if (length)
            TRY(assign(arena, settings, entry, FROM_ENVIRONMENT));
    }
    return 0;
}

const struct ini_entry *entry_for_setting(ini_entries entries, const char *section, const char *key)
{
    const struct ini_entry *last = NULL;
    size_t length = strlen(section);
    FOR_EACH (entry, entries)
        if (strncasecmp(entry->name, section, length) == 0 && strspn(entry->name + length, "._") &&
            strcasecmp(entry->name + length + 1, key) == 0)
            last = entry;
    return last;
}

/* The handlers that the admin has written bring settings of their own, so they are found before any is
 * checked. */
static int bring_handlers(struct arena *arena, const char *path, ini_entries in_file, ini_entries variables,
                          const struct settings *previous, struct settings *settings)
{
    ini_entries all = {0};
    FOR_EACH (entry, in_file)
        LIST_ADD(arena, all, *entry);
    FOR_EACH (entry, variables)
        LIST_ADD(arena, all, *entry);

    const struct ini_entry *folder = entry_for_setting(all, "handlers", "folder");
    if (folder)
        TRY(settings_assign(arena, settings, SETTING_NAMED(handlers, folder), folder->value, FROM_FILE,
                            folder->where));
    if (folder && folder < all.items + in_file.count)
        start_at_folder_of(arena, path, &settings->handlers_folder);
    FOR_EACH_HANDLER (handler, built_in_handlers())
        if ((*handler)->bring)
            TRY((*handler)->bring(arena, settings, all, previous));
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

static int load(struct arena *arena, const char *path, ini_entries overrides, const struct settings *previous,
                struct settings *settings)
{
    ini_entries in_file = {0}, variables = own_variables(arena);
    settings_set_defaults(arena, settings);
    if (!path)
        path = settings_usual_file(arena);
    if (path)
        TRY(read_own_file(arena, path, &in_file));
    ini_entries outside_file = own_variables(arena);
    FOR_EACH (entry, overrides)
        LIST_ADD(arena, outside_file, *entry);
    TRY(bring_handlers(arena, path, in_file, outside_file, previous, settings));
    if (path)
        TRY(assign_from_file(arena, path, in_file, settings));
    TRY(assign_from_variables(arena, variables, settings));
    FOR_EACH (entry, overrides)
        if (assign(arena, settings, *entry, FROM_ENVIRONMENT) < 0)
            return -EINVAL;
    TRY(presets_apply(arena, settings));

    /* The weakest sources come last, because ours say where the game's file is. */
    return read_game_settings(arena, settings);
}

int settings_load(struct arena *arena, const char *path, struct settings *settings)
{
    return load(arena, path, (ini_entries){0}, NULL, settings);
}

int settings_load_with(struct arena *arena, const char *path, ini_entries overrides,
                       struct settings *settings)
{
    return load(arena, path, overrides, NULL, settings);
}

int settings_reload(struct arena *arena, const char *path, const struct settings *previous,
                    struct settings *settings)
{
    return load(arena, path, (ini_entries){0}, previous, settings);
}
