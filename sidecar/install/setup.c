#include "sidecar/install/setup.h"

#include "core/file.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"
#include "sidecar/install/chat_modules.h"
#include "sidecar/install/drop_in.h"
#include "sidecar/install/grants.h"
#include "sidecar/install/migrate.h"
#include "sidecar/install/paths.h"
#include "sidecar/install/script.h"
#include "sidecar/install/unit.h"

#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, LARGEST_DROP_IN = 64 * 1024, LARGEST_SCRIPT_FILE = 1024 * 1024 };

static void describe_realm(struct setup *setup)
{
    struct plan *plan = &setup->plan;
    const struct settings *settings = &setup->settings;
    const struct realm *realm = &setup->realm;
    PLAN_ADD(plan, found, "Realm:    %s",
             *realm->worldserver_conf ? realm->worldserver_conf : "no worldserver.conf");
    PLAN_ADD(plan, found, "Database: %s",
             connection_describe(plan->arena, &settings->realm_characters_database));
    PLAN_ADD(plan, found, "Settings: %s", setup->conf_path);

    const char *trouble = realm_engine_trouble(plan->arena, realm);
    if (trouble)
        PLAN_ADD(plan, warnings, "%s", trouble);
    const char *rivalry = chat_module_trouble(plan->arena, realm->conf, settings);
    if (rivalry)
        PLAN_ADD(plan, warnings, "%s; " CHAT_MODULE_FIX, rivalry, setup->conf_path);
    struct connection games;
    if (game_connection(plan->arena, realm->conf, "CharacterDatabaseInfo", &games) &&
        !text_equal(games.database, settings->realm_characters_database.database))
        PLAN_ADD(plan, warnings, "the game's characters database is %s, but %s names %s", games.database,
                 settings->origins[SETTING_INDEX_realm_characters_database].where,
                 settings->realm_characters_database.database);

    AUTO_DB struct db *world = NULL;
    if (!settings->realm_world_database.database)
        PLAN_ADD(plan, warnings, "no world database is known, so questions and city snapshots are off");
    else if (db_open(&settings->realm_world_database, PATIENCE_SECONDS, &world) < 0)
        PLAN_ADD(plan, warnings, "%s", error_message());
    const char *data_dir = setup->dir_without_dbc ? setup->dir_without_dbc : settings->realm_data_dir;
    if (!*data_dir)
        PLAN_ADD(plan, warnings,
                 "the game's DataDir is unknown, so answers leave zones out; set realm.data_dir");
    else if (!path_is_folder(arena_printf(plan->arena, "%s/dbc", data_dir)))
        PLAN_ADD(plan, warnings, "%s has no dbc folder, so answers leave zones out; set realm.data_dir",
                 data_dir);
}

static int plan_migration(struct setup *setup)
{
    AUTO_DB struct db *db = NULL;
    int r = db_open(&setup->settings.realm_characters_database, PATIENCE_SECONDS, &db);
    if (r < 0)
        return errorf(r, "%s: %s", setup->settings.origins[SETTING_INDEX_realm_characters_database].where,
                      error_message());
    if (db_has_column(db, "characters", "guid") == 0)
        PLAN_ADD(&setup->plan, warnings,
                 "%s has no table `characters`, so it does not look like the game's characters database",
                 setup->settings.realm_characters_database.database);
    int version;
    TRY(grants_require_our_tables(db));
    TRY(schema_version(db, &version));
    int is_behind = schema_is_behind(db);
    if (is_behind <= 0)
        return is_behind;

    TRY(leader_exists(db, &setup->must_stop_unit));
    if (setup->must_stop_unit && !(setup->unit && unit_is_active(setup->unit)))
        return errorf(-EBUSY, "the tables need upgrading, and a sidecar is running on them; stop it, run "
                              "`hearsay init` again, then start it");
    if (setup->must_stop_unit)
        PLAN_ADD(&setup->plan, changes, "stop %s, and start it again afterwards", setup->unit);
    if (version == schema_latest())
        PLAN_ADD(&setup->plan, changes, "migrate the handlers' own tables");
    else if (version)
        PLAN_ADD(&setup->plan, changes, "migrate hearsay's tables from version %d to %d", version,
                 schema_latest());
    else
        PLAN_ADD(&setup->plan, changes, "create hearsay's tables in %s",
                 setup->settings.realm_characters_database.database);
    setup->must_migrate = true;
    return 0;
}

static int plan_conf(struct setup *setup)
{
    struct plan *plan = &setup->plan;
    struct stat file = {0};
    if (stat(setup->conf.path, &file) == 0 && !S_ISREG(file.st_mode))
        return errorf(-EIO, "cannot keep the settings in %s: it is not a plain file", setup->conf_path);
    setup->must_write_conf |= (file.st_mode & ALLPERMS) != (S_IRUSR | S_IWUSR);
    if (setup->must_write_conf) {
        TRY(path_require_writable(plan->arena, path_parent(plan->arena, setup->conf.path)));
        PLAN_ADD(plan, changes, "%s %s, with mode 0600", setup->conf.exists ? "update" : "write",
                 setup->conf_path);
    }
    if (!setup->unit)
        return 0;

    uid_t user;
    gid_t group;
    setup->must_create_user = !service_user_find(&user, &group);
    setup->must_hand_over_conf = setup->must_create_user || !setup->conf.exists || file.st_uid != user;
    if (setup->must_create_user)
        PLAN_ADD(plan, changes, "create the system user " SERVICE_USER);
    if (setup->must_hand_over_conf)
        PLAN_ADD(plan, changes, "give %s to the user " SERVICE_USER, setup->conf_path);
    if (is_hidden_from_service(plan->arena, setup->settings.realm_worldserver_conf))
        PLAN_ADD(plan, warnings, "the service cannot read realm.worldserver_conf; remove that line");
    return 0;
}

/* An edit cannot be told from another version's file, so every file that differs is kept. The copies go
 * beside the settings, where the game does not load them and its user cannot plant a link. */
static int plan_script_backup(struct setup *setup, const char *folder)
{
    struct arena *arena = setup->plan.arena;
    struct script_state state;
    TRY(script_inspect(arena, folder, &state));
    string_list paths = {0};
    FOR_EACH (name, state.different)
        LIST_ADD(arena, paths, path_from(arena, folder, *name));
    FOR_EACH (name, state.stale)
        LIST_ADD(arena, paths, path_from(arena, folder, *name));
    if (!paths.count)
        return 0;

    const char *parent = path_parent(arena, setup->conf_path), *backup;
    int number = setup->script_backups.count ? LIST_LAST(setup->script_backups).number : 0;
    do
        backup = arena_printf(arena, "%s/script-backup-%d", parent, ++number);
    while (access(backup, F_OK) == 0);
    TRY(path_require_writable(arena, parent));
    PLAN_ADD(&setup->plan, changes, "copy the files in %s that differ from this version's to %s", folder,
             backup);
    LIST_ADD(arena, setup->script_backups, (struct script_backup){backup, number, paths});
    return 0;
}

static int plan_script(struct setup *setup)
{
    struct plan *plan = &setup->plan;
    if (!*setup->settings.install_script_dir) {
        PLAN_ADD(plan, warnings,
                 "the game's script folder was not found, so the script is not installed; name it "
                 "with --script-dir");
        return 0;
    }
    const char *folder = path_from(plan->arena, NULL, setup->settings.install_script_dir);
    struct script_state state;
    TRY(script_inspect(plan->arena, folder, &state));
    FOR_EACH (copy, state.copies)
        if (!setup->old_script_dir || !path_is_same(path_parent(plan->arena, *copy), setup->old_script_dir))
            return errorf(-EEXIST,
                          "%s has the name of one of the script's files, and the game loads only one of each "
                          "name; remove it and any others like it",
                          *copy);
    if (setup->old_script_dir) {
        TRY(path_require_changeable(plan->arena, setup->old_script_dir));
        TRY(plan_script_backup(setup, setup->old_script_dir));
        PLAN_ADD(plan, changes, "remove the script from %s", setup->old_script_dir);
    }
    if (script_is_current(&state))
        return 0;

    TRY(path_require_writable(plan->arena, path_parent(plan->arena, folder)));
    TRY(path_require_changeable(plan->arena, folder));
    TRY(plan_script_backup(setup, folder));
    PLAN_ADD(plan, changes, "%s the script in %s", path_is_folder(folder) ? "update" : "install", folder);
    setup->must_install_script = true;
    return 0;
}

/* The timer's city check has the same sandbox, and needs the same way to a socket. */
static int plan_drop_ins(struct setup *setup)
{
    struct plan *plan = &setup->plan;
    const char *units[] = {
        setup->unit, arena_printf(plan->arena, "hearsay-city-check%s", setup->unit + strlen("hearsay"))};
    size_t count =
        setup->settings.realm_characters_database.socket || setup->settings.realm_world_database.socket ? 2
                                                                                                        : 1;
    setup->drop_in = drop_in_text(plan, &setup->settings);
    for (size_t i = 0; i < count; i++) {
        const char *path = drop_in_path(plan->arena, units[i]);
        char *present;
        if (file_read_text(plan->arena, path, LARGEST_DROP_IN, &present) >= 0 &&
            text_equal(present, setup->drop_in))
            continue;
        TRY(path_require_writable(plan->arena, path_parent(plan->arena, path)));
        PLAN_ADD(plan, changes, "write %s, which shows that unit the game's files", path);
        LIST_ADD(plan->arena, setup->drop_in_paths, path);
    }
    return 0;
}

static void plan_next(struct setup *setup)
{
    struct plan *plan = &setup->plan;
    const char *usual = settings_usual_file(plan->arena);
    bool is_usual = usual ? path_is_same(usual, setup->conf_path)
                          : text_equal(setup->conf_path, default_conf_path(plan->arena));
    const char *hearsay =
        arena_printf(plan->arena, "%shearsay%s%s", setup->unit ? "sudo " : "", is_usual ? "" : " --config ",
                     is_usual ? "" : shell_word(plan->arena, setup->conf_path));
    if (!setup->unit) {
        PLAN_ADD(plan, next, "%s run", hearsay);
    } else if (!setup->must_stop_unit) {
        int length = (int)(strlen(setup->unit) - strlen(".service"));
        PLAN_ADD(plan, next, "sudo systemctl %s %.*s",
                 unit_is_active(setup->unit) ? "restart" : "enable --now", length, setup->unit);
    }
    if (setup->must_install_script)
        PLAN_ADD(plan, next, "%s    (in the game's console or as an administrator; or restart the game)",
                 engine_reload(plan->arena, setup->realm.conf, ""));
    PLAN_ADD(plan, next, "%s doctor", hearsay);
}

int setup_plan(struct setup *setup)
{
    TRY(plan_conf(setup));
    TRY(plan_migration(setup));
    describe_realm(setup);
    TRY(plan_script(setup));
    if (setup->unit)
        TRY(plan_drop_ins(setup));
    plan_next(setup);
    return 0;
}

static int hand_over(const char *path)
{
    uid_t user;
    gid_t group;
    if (!service_user_find(&user, &group))
        return errorf(-EIO, "there is no user " SERVICE_USER);
    if (lchown(path, user, (gid_t)-1) != 0)
        return errorf(-EIO, "cannot give %s to the user " SERVICE_USER ": %s", path, strerror(errno));
    return 0;
}

static int write_drop_in(const struct setup *setup, const char *path)
{
    struct arena *arena = setup->plan.arena;
    TRY(path_make_folder(arena, path_parent(arena, path)));
    mode_t usual = umask(S_IWGRP | S_IWOTH);
    int r = file_write(path, setup->drop_in, strlen(setup->drop_in), true);
    umask(usual);
    return r;
}

/* The folder is private, since a link among the files may lead to one that only root can read. */
static int write_script_backup(const struct script_backup *backup)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(path_make_folder(&arena, path_parent(&arena, backup->folder)));
    if (mkdir(backup->folder, S_IRWXU) != 0)
        return errorf(-EIO, "cannot make %s: %s", backup->folder, strerror(errno));
    FOR_EACH (path, backup->paths) {
        char *bytes;
        size_t length;
        if (file_read(&arena, *path, LARGEST_SCRIPT_FILE, &bytes, &length) < 0)
            return errorf(-EIO, "cannot back the script up: %s; move that file away", error_message());
        TRY(file_write(path_from(&arena, backup->folder, path_name(*path)), bytes, length, false));
    }
    return 0;
}

static int make_changes(const struct setup *setup)
{
    FOR_EACH (backup, setup->script_backups)
        TRY(write_script_backup(backup));
    if (setup->must_migrate) {
        AUTO_DB struct db *db = NULL;
        TRY(db_open(&setup->settings.realm_characters_database, 0, &db));
        TRY(migrate_alone(db));
    }
    if (setup->old_script_dir)
        TRY(script_remove(setup->old_script_dir));
    if (setup->must_write_conf)
        TRY(own_conf_write(&setup->conf));
    if (setup->must_hand_over_conf)
        TRY(hand_over(setup->conf.path));
    if (setup->must_install_script)
        TRY(script_install(setup->settings.install_script_dir));
    FOR_EACH (path, setup->drop_in_paths)
        TRY(write_drop_in(setup, *path));
    return setup->drop_in_paths.count && systemd_is_running() ? systemctl("daemon-reload", NULL) : 0;
}

int setup_apply(struct setup *setup)
{
    if (setup->must_create_user)
        TRY(service_user_create());
    if (!setup->must_stop_unit)
        return make_changes(setup);

    TRY(systemctl("stop", setup->unit));
    int outcome = make_changes(setup);
    const char *reason = outcome < 0 ? arena_strdup(setup->plan.arena, error_message()) : "";
    int started = systemctl("start", setup->unit);
    return outcome < 0 ? errorf(outcome, "%s", reason) : started;
}
