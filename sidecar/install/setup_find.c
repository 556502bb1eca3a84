/* Finds the realm, and works out the settings that it should have. */
#include "core/error.h"
#include "core/string_list.h"
#include "core/text.h"
#include "pipeline/settings/load.h"
#include "sidecar/install/paths.h"
#include "sidecar/install/script.h"
#include "sidecar/install/setup.h"
#include "sidecar/install/unit.h"

#include <unistd.h>

/* Puts a value of the game's in the file, unless the admin has another there. */
static int offer(struct setup *setup, const struct setting *setting, struct game_value value,
                 enum offer strength)
{
    struct arena *arena = setup->plan.arena;
    if (!value.text || !*value.text)
        return 0;
    /* The game's own path for scripts may be a container's, so it never beats a folder that the admin has
     * named. */
    if (strength == OFFER_FOUND && after_prefix(value.where, "AC_") &&
        setting != SETTING_NAMED(install, script_dir))
        strength = OFFER_GIVEN;
    int taken = own_conf_offer(&setup->conf, setting->section, setting->key, value.text, strength);
    if (taken <= 0)
        return taken;

    /* A HEARSAY_ variable beats the file here, as it does for any other command. */
    struct settings *written = &setup->settings;
    size_t index = (size_t)(setting - setting_table);
    if (written->origins[index].source == FROM_ENVIRONMENT && strength < OFFER_DEMANDED)
        written = ARENA_NEW(arena, struct settings);
    TRY(settings_assign(arena, written, setting, value.text, FROM_FILE, value.where));
    PLAN_ADD(&setup->plan, changes, "set %s.%s: %s", setting->section, setting->key,
             written->origins[index].shown);
    setup->must_write_conf = true;
    return 0;
}

static int find_realm(struct setup *setup, const char *named)
{
    const struct settings *settings = &setup->settings;
    if (named)
        return realm_load(setup->plan.arena, named, &setup->realm);
    const char *path = settings_worldserver_conf(settings);
    /* An earlier run that needed no such file must not be led to another realm's. */
    if (!*path && !(*settings->install_script_dir && settings->realm_characters_database.database))
        TRY(realm_search(setup->plan.arena, &path));
    int r = realm_load(setup->plan.arena, path, &setup->realm);
    return r < 0 ? errorf(r, "%s; --worldserver-conf names another", error_message()) : 0;
}

static int offer_script_dir(struct setup *setup, const char *named)
{
    struct arena *arena = setup->plan.arena;
    struct game_value path = named ? (struct game_value){path_from(arena, NULL, named), "--script-dir"}
                                   : realm_script_path(arena, &setup->realm);
    if (!path.text)
        return 0;
    if (!path_is_folder(path_parent(arena, path.text)))
        return named ? errorf(-ENOENT, "--script-dir: there is no folder %s", path_parent(arena, path.text))
                     : 0;
    const char *before = setup->settings.install_script_dir;
    path.text = script_folder_at(arena, path.text);
    TRY(offer(setup, SETTING_NAMED(install, script_dir), path, named ? OFFER_DEMANDED : OFFER_FOUND));
    const char *after = setup->settings.install_script_dir;
    if (path_is_folder(before) && !path_is_same(before, after))
        setup->old_script_dir = before;
    return 0;
}

/* Another database is another realm, and the last one may still be running with a copy of these settings. */
static void spare_the_last_realm(struct setup *setup, const struct connection *before)
{
    const struct connection *now = &setup->settings.realm_characters_database;
    if (!before->database || connection_has_same_database(before, now))
        return;
    setup->old_script_dir = NULL;
    PLAN_ADD(
        &setup->plan, warnings,
        "%s was for %s, whose script stays. To run two realms, give each a settings file of its own with --config",
        setup->conf_path, connection_describe(setup->plan.arena, before));
}

/* A guess that leads to no files would later pass for the admin's own mistake. */
static int offer_data_dir(struct setup *setup)
{
    struct arena *arena = setup->plan.arena;
    struct game_value folder = realm_data_dir(arena, &setup->realm);
    if (folder.text && access(arena_printf(arena, "%s/dbc", folder.text), F_OK) != 0 && errno != EACCES) {
        if (!*setup->settings.realm_data_dir)
            setup->dir_without_dbc = folder.text;
        return 0;
    }
    return offer(setup, SETTING_NAMED(realm, data_dir), folder, OFFER_FOUND);
}

int setup_find(struct arena *arena, const char *conf_path, const char *worldserver_conf,
               const char *script_path, struct setup *setup)
{
    *setup = (struct setup){.plan.arena = arena};
    if (!conf_path)
        conf_path = getenv("HEARSAY_CONFIG");
    setup->conf_path = conf_path && *conf_path ? path_from(arena, NULL, conf_path) : default_conf_path(arena);
    TRY(unit_of(arena, setup->conf_path, &setup->unit));
    TRY(own_conf_read(arena, setup->conf_path, &setup->conf));
    TRY(settings_load(arena, setup->conf.exists ? setup->conf_path : "/dev/null", &setup->settings));
    TRY(find_realm(setup, worldserver_conf));
    struct connection before = setup->settings.realm_characters_database;

    /* Not the login database: nothing uses it, so its password stays where it is. */
    const struct realm *realm = &setup->realm;
    TRY(offer(setup, SETTING_NAMED(realm, characters_database),
              game_conf_get(realm->conf, "CharacterDatabaseInfo"), OFFER_FOUND));
    TRY(offer(setup, SETTING_NAMED(realm, world_database), game_conf_get(realm->conf, "WorldDatabaseInfo"),
              OFFER_FOUND));
    TRY(offer_data_dir(setup));
    TRY(offer(setup, SETTING_NAMED(install, worldserver_conf),
              (struct game_value){realm->worldserver_conf, "init"},
              worldserver_conf ? OFFER_DEMANDED : OFFER_FOUND));
    TRY(offer_script_dir(setup, script_path));
    spare_the_last_realm(setup, &before);
    TRY(offer(setup, SETTING_NAMED(install, unit), (struct game_value){setup->unit, "init"}, OFFER_FOUND));

    if (setup->settings.realm_characters_database.database)
        return 0;
    if (*realm->worldserver_conf)
        return errorf(-ENOENT, "%s has no CharacterDatabaseInfo", realm->worldserver_conf);
    return errorf(-ENOENT, "found no realm; give --worldserver-conf FILE, or set AC_CHARACTER_DATABASE_INFO");
}
