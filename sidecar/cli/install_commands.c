#include "core/clock.h"
#include "core/log.h"
#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/install/grants.h"
#include "sidecar/install/paths.h"
#include "sidecar/install/script.h"
#include "sidecar/install/setup.h"
#include "sidecar/install/teardown.h"
#include "sidecar/web/gate.h"

#include <stdio.h>

enum { DEFAULT_WAIT_SECONDS = 30, LONGEST_WAIT_SECONDS = 3600 };

static void show(FILE *to, struct arena *arena, const char *column, const char *lead, string_list sentences)
{
    if (sentences.count && column)
        fprintf(to, "\n%s\n", column);
    FOR_EACH (sentence, sentences)
        fprintf(to, "%s%s\n", lead, text_plain(arena, *sentence));
}

/* Shows the plan, and succeeds if it may be carried out. */
static int agree(const struct invocation *call, const struct plan *plan)
{
    if (!call->json || !cli_option(call, "yes")) {
        FILE *to = call->json ? stderr : stdout;
        show(to, call->arena, NULL, "", plan->found);
        show(to, call->arena, "This will:", "  - ", plan->changes);
        show(to, call->arena, "Warnings:", "  ! ", plan->warnings);
        fflush(to);
    }
    return plan->changes.count ? cli_confirm(call) : 0;
}

static json_t *text_or_null(struct arena *arena, const char *text)
{
    return text && *text ? json_string(text_plain(arena, text)) : json_null();
}

static json_t *array_of(struct arena *arena, string_list sentences)
{
    json_t *array = json_array();
    FOR_EACH (sentence, sentences)
        json_array_append_new(array, text_or_null(arena, *sentence));
    return array;
}

static int report(const struct invocation *call, const struct plan *plan, json_t *result)
{
    json_object_set_new(result, "changes", array_of(call->arena, plan->changes));
    json_object_set_new(result, "warnings", array_of(call->arena, plan->warnings));
    json_object_set_new(result, "next", array_of(call->arena, plan->next));
    if (call->json) {
        print_json(result);
        return 0;
    }
    puts(plan->changes.count ? "\nDone." : "\nThere is nothing to change.");
    show(stdout, call->arena, "Next:", "  ", plan->next);
    return 0;
}

static int print_grants(const struct invocation *call, const struct setup *setup)
{
    struct arena *arena = call->arena;
    const struct settings *settings = &setup->settings;
    struct connection characters = strongest_connection(arena, &setup->realm, "CharacterDatabaseInfo",
                                                        &settings->realm_characters_database);
    struct connection world =
        strongest_connection(arena, &setup->realm, "WorldDatabaseInfo", &settings->realm_world_database);
    const char *account = cli_option(call, "user"), *script;
    TRY(grants_script(arena, &characters, &world, account ? account : "hearsay", &script));
    AUTO_JSON json_t *result = json_pack("{s:s?}", "sql", text_is_utf8(script) ? script : NULL);
    if (call->json)
        print_json(result);
    else
        fputs(script, stdout);
    return 0;
}

static int refuse_empty_values(const struct invocation *call)
{
    const char *conf = cli_option(call, "worldserver-conf"), *folder = cli_option(call, "script-dir");
    return (conf && !*conf) || (folder && !*folder) ? errorf(-EINVAL, "a path cannot be empty") : 0;
}

static int init(struct invocation *call)
{
    struct arena *arena = call->arena;
    TRY(refuse_empty_values(call));
    if (cli_option(call, "user") && !cli_option(call, "print-grants"))
        return errorf(-EINVAL, "--user goes with --print-grants");
    struct setup *setup = ARENA_NEW(arena, struct setup);
    TRY(setup_find(arena, cli_option(call, "config"), cli_option(call, "worldserver-conf"),
                   cli_option(call, "script-dir"), setup));
    if (cli_option(call, "print-grants"))
        return print_grants(call, setup);

    TRY(gate_check_settings(&setup->settings));
    TRY(setup_plan(setup));
    TRY(agree(call, &setup->plan));
    TRY(setup_apply(setup));
    AUTO_JSON json_t *result = json_pack(
        "{s:o, s:o, s:o, s:o}", "config", text_or_null(arena, setup->conf_path), "worldserver_conf",
        text_or_null(arena, setup->realm.worldserver_conf), "script_dir",
        text_or_null(arena, setup->settings.install_script_dir), "unit", text_or_null(arena, setup->unit));
    return report(call, &setup->plan, result);
}

/* NULL if it is not known. */
static const char *script_folder(const struct invocation *call, const struct realm *realm)
{
    const char *path = cli_option(call, "script-dir");
    if (!path && *call->settings.install_script_dir)
        return path_from(call->arena, NULL, call->settings.install_script_dir);
    path = path ? path_from(call->arena, NULL, path) : realm_script_path(call->arena, realm).text;
    return path ? script_folder_at(call->arena, path) : NULL;
}

/* Returns how many files there are to remove. */
static int plan_script_removal(struct plan *plan, const struct realm *realm, const char *folder)
{
    struct script_state state;
    TRY(script_inspect(plan->arena, folder, &state));
    if (state.copies.count)
        PLAN_ADD(plan, warnings, "another copy of the script stays, starting with %s", state.copies.items[0]);
    size_t files = state.same + state.different.count + state.stale.count;
    if (!files)
        return 0;
    TRY(path_require_changeable(plan->arena, folder));
    PLAN_ADD(plan, changes, "remove the script from %s", folder);
    PLAN_ADD(plan, next,
             "%s    (in the game's console or as an administrator; the script stays loaded until then)",
             engine_reload(plan->arena, realm->conf, ""));
    return (int)files;
}

/* Returns how many tables there are to drop. Without --drop-tables the database need not be up. */
static int plan_tables(struct invocation *call, const struct realm *realm, struct plan *plan)
{
    const struct connection *ours = &call->settings.realm_characters_database;
    if (!cli_option(call, "drop-tables")) {
        if (!ours->database)
            return 0;
        if (db_open(ours, 0, &call->db) < 0 ||
            teardown_warn_of_mail(call->db, plan, "that waits until the script is back") < 0) {
            PLAN_ADD(plan, warnings, "cannot look for unpaid mail, or for bots that the pool holds: %s",
                     error_message());
            return 0;
        }
        int r = teardown_mind_held_bots(call->db, plan);
        if (r < 0 && r != -EBUSY)
            PLAN_ADD(plan, warnings, "cannot look for bots that the pool holds: %s", error_message());
        return r == -EBUSY ? r : 0;
    }
    if (!ours->database)
        return errorf(-ENOENT, "no characters database is configured; name the settings with --config");
    struct connection strongest = strongest_connection(call->arena, realm, "CharacterDatabaseInfo", ours);
    PLAN_ADD(plan, found, "Database: %s", connection_describe(call->arena, &strongest));
    TRY(db_open(&strongest, 0, &call->db));
    return teardown_plan(call->db, plan);
}

static int uninstall(struct invocation *call)
{
    const struct settings *settings = &call->settings;
    int64_t seconds = DEFAULT_WAIT_SECONDS;
    TRY(refuse_empty_values(call));
    TRY(cli_option_number(call, "wait", &seconds));

    /* The game may be gone already, and its files with it. */
    struct realm realm;
    const char *conf = settings_worldserver_conf(settings);
    if (realm_load(call->arena, conf, &realm) < 0)
        TRY(realm_load(call->arena, "", &realm));

    struct plan plan = {.arena = call->arena};
    const char *folder = script_folder(call, &realm),
               *unknown = "the script's folder is not known; name it with --script-dir";
    if (!folder && !cli_option(call, "drop-tables"))
        return errorf(-ENOENT, "%s", unknown);
    if (!folder)
        PLAN_ADD(&plan, warnings, "%s", unknown);
    int tables = plan_tables(call, &realm, &plan);
    int files = tables >= 0 && folder ? plan_script_removal(&plan, &realm, folder) : 0;
    TRY(MIN(tables, files));
    if (*settings->install_unit)
        PLAN_ADD(&plan, next, "sudo systemctl disable --now %s", settings->install_unit);
    TRY(agree(call, &plan));

    /* The tables first: if that is refused, the realm is as it was. */
    if (tables) {
        log_info("making sure that the script has stopped");
        TRY(teardown_drop_tables(call->db, MIN(seconds, LONGEST_WAIT_SECONDS) * SECOND));
    }
    if (files)
        TRY(script_remove(folder));
    AUTO_JSON json_t *result = json_pack("{s:i, s:i}", "files_removed", files, "tables_dropped", tables);
    return report(call, &plan, result);
}

#define SCRIPT_DIR_OPTION                                                                                   \
    {                                                                                                       \
        "script-dir", PARAM_TEXT, "DIR", "the folder that the game loads Lua from, as this machine sees it" \
    }

const struct cli_command install_commands[] = {
    {"init", "", "Set hearsay up on a realm, or upgrade it: tables, settings, script and service.",
     PARAMS(
         {"worldserver-conf", PARAM_TEXT, "FILE", "the game's worldserver.conf"}, SCRIPT_DIR_OPTION,
         YES_OPTION,
         {"print-grants", PARAM_SWITCH, NULL, "only print the SQL for a database user with least privilege"},
         {"user", PARAM_TEXT, "NAME[@HOST]", "that database user, instead of hearsay"}),
     NEEDS_NOTHING, init, .about = "Set hearsay up on a realm, or upgrade it", .section = "Setting up",
     .examples = EXAMPLES(
         {"", "Find the realm, show the plan, and ask. Run it with sudo to set up the service too"},
         {"--worldserver-conf ~acore/server/etc/worldserver.conf --yes", "Name the realm, and do not ask"},
         {"--script-dir /srv/realm/lua_scripts", "Say where the script goes, as for a realm in Docker"},
         {"--config /etc/hearsay/ptr.conf", "Set up a further realm, which hearsay@ptr.service runs"},
         {"--print-grants --user hearsay@localhost", "Print the SQL for a database user of hearsay's own"})},
    {"uninstall", "", "Remove the script from the game. Safe while the game runs.",
     PARAMS({"drop-tables", PARAM_SWITCH, NULL, "also drop hearsay's tables, and all that it knows"},
            SCRIPT_DIR_OPTION,
            {"wait", PARAM_TEXT, "SECONDS",
             "how long the script has to confirm that it has stopped, instead of 30"},
            YES_OPTION),
     NEEDS_SETTINGS, uninstall, .about = "Take the script out of the game", .section = "Setting up",
     .examples = EXAMPLES({"", "Remove the script, and keep all that hearsay knows"},
                          {"--drop-tables", "Drop the tables too, once the script has stopped"})},
    {0},
};
