/* The settings of the game and of mod-ale. A key that is set nowhere is not judged: the file that sets it may
 * be out of our sight. */
#include "sidecar/doctor/exam.h"
#include "sidecar/install/chat_modules.h"
#include "sidecar/install/discovery.h"
#include "sidecar/install/paths.h"

struct finding check_game_settings(struct exam *exam)
{
    const char *path = settings_worldserver_conf(&exam->settings);
    if (game_conf_load(exam->arena, path, &exam->game) < 0)
        return failed(exam,
                      strstr(error_message(), strerror(EACCES))
                          ? fix_by_sudo(exam, "doctor")
                          : words(exam, "%s, naming the game's worldserver.conf",
                                  fix_by_sudo(exam, "init --worldserver-conf FILE")),
                      "%s", error_message());
    return passed(exam, "%s",
                  *path ? path : "no worldserver.conf is configured, so only AC_ variables are read");
}

/* In a container, variables that are out of our sight may beat the file. A live script settles that. */
struct finding check_same_database(struct exam *exam)
{
    static const char key[] = "CharacterDatabaseInfo";
    const char *ours = exam->settings.realm_characters_database.database;
    struct connection games;
    if (!game_connection(exam->arena, exam->game, key, &games))
        return skipped(exam, "the game's CharacterDatabaseInfo is not known");
    if (text_equal(games.database, ours))
        return passed(exam, "the game uses %s too", ours);
    return finding_of(exam, script_is_alive(exam) ? FINDING_ADVICE : FINDING_FAILED,
                      words(exam, "set realm.characters_database (%s) to the game's CharacterDatabaseInfo",
                            place_of(exam, SETTING_NAMED(realm, characters_database))),
                      "the game uses %s (%s), and hearsay uses %s", games.database,
                      game_conf_get(exam->game, key).where, ours);
}

struct finding check_chat_modules(struct exam *exam)
{
    const char *trouble = chat_module_trouble(exam->arena, exam->game, &exam->settings);
    if (!trouble)
        return passed(exam, "no known module talks over hearsay");
    return advised(exam, words(exam, CHAT_MODULE_FIX, place_of(exam, SETTING_NAMED(realm, mode))), "%s",
                   trouble);
}

struct finding check_ale_enabled(struct exam *exam)
{
    const char *key = engine_key(exam->arena, exam->game, "Enabled");
    struct game_value enabled = game_conf_get(exam->game, key);
    bool has_conf = *settings_worldserver_conf(&exam->settings);
    bool was_heard = json_is_object(status_member(exam, "script"));
    if (!enabled.text && has_conf && !was_heard &&
        !game_conf_get(exam->game, engine_key(exam->arena, exam->game, "ScriptPath")).text)
        return advised(
            exam,
            text_equal(key, "Eluna.Enabled")
                ? "copy modules/mod_eluna.conf.dist to mod_eluna.conf"
                : "build the game with mod-ale, and copy modules/mod_ale.conf.dist to mod_ale.conf",
            "the game has no settings for mod-ale, which is what runs the script");
    if (!enabled.text)
        return skipped(exam, "%s is not among the game's settings", key);
    if (!game_conf_is_on(exam->game, key, true))
        return failed(exam, fix_by_setting(exam, key, "true"), "mod-ale is off, so the game runs no script");
    return passed(exam, "%s", enabled.where);
}

/* With a slash at each end, so that only whole names match. */
static const char *between_slashes(struct exam *exam, const char *path)
{
    struct text names = {.arena = exam->arena};
    text_add(&names, "/");
    for (char *rest = arena_strdup(exam->arena, path); rest;) {
        const char *name = strsep(&rest, "/");
        if (text_equal(name, "..") || text_equal(name, "~"))
            names = (struct text){.arena = exam->arena};
        else if (*name && !text_equal(name, "."))
            text_addf(&names, "%s%s/", names.length ? "" : "/", name);
    }
    return text_string(&names);
}

static const char *resolved(struct exam *exam, const char *path)
{
    return between_slashes(exam, *path == '/' ? path_real(exam->arena, path) : path);
}

static struct container container_of(struct exam *exam)
{
    return realm_container(exam->arena, settings_worldserver_conf(&exam->settings), exam->game);
}

static bool is_hosts_path(struct exam *exam, struct container container, const char *path)
{
    return *path == '/' && !path_is_within(path, container.working_folder) &&
           !(container.root && path_is_folder(words(exam, "%s%s", container.root, path)));
}

const char *fix_by_mounting(struct exam *exam)
{
    const char *key = engine_key(exam->arena, exam->game, "ScriptPath");
    const char *path = game_conf_get(exam->game, key).text;
    struct container container = container_of(exam);
    bool must_change = path && is_hosts_path(exam, container, path);
    if (!container.is_found && !must_change)
        return NULL;
    const char *inside =
        path_from(exam->arena, container.working_folder, path && !must_change ? path : "lua_scripts");
    const char *outside =
        path_parent(exam->arena, path_from(exam->arena, NULL, exam->settings.install_script_dir));
    return words(exam,
                 "%smount the folder with `- %s:%s` under the `volumes` of ac-worldserver in "
                 "docker-compose.override.yml, %s with `docker compose up -d`",
                 container.is_found ? "" : "if the game is in a container, ", outside, inside,
                 must_change ? fix_by_setting(exam, key, words(exam, "\"%s\"", inside))
                             : "and restart the game");
}

struct finding check_ale_script_path(struct exam *exam)
{
    const char *key = engine_key(exam->arena, exam->game, "ScriptPath"),
               *ours = exam->settings.install_script_dir;
    struct game_value path = game_conf_get(exam->game, key);
    if (!*ours)
        return skipped(exam, "install.script_dir is not set");
    if (!path.text)
        return skipped(exam, "%s is not among the game's settings", key);

    if (!*path.text)
        return failed(exam, fix_by_setting(exam, key, "\"lua_scripts\""),
                      "it is empty, so the game loads no Lua");

    /* A relative path starts at the game's working folder, which we do not know, and in a container an
     * absolute one need not exist out here. So all that must agree is the names. */
    bool names_agree = strstr(between_slashes(exam, ours), between_slashes(exam, path.text)) ||
                       strstr(resolved(exam, ours), resolved(exam, path.text));
    if (script_is_alive(exam) && !names_agree)
        return passed(exam, "%s, which must lead to %s, since the script runs", path.text, ours);

    /* A container that is not seen running may have the mount, and a script that once ran suggests so. */
    struct container container = container_of(exam);
    if (container.is_found && !script_is_alive(exam) && is_hosts_path(exam, container, path.text))
        return finding_of(
            exam, container.root || !status_member(exam, "script") ? FINDING_FAILED : FINDING_ADVICE,
            fix_by_mounting(exam), "%s is a path of the host, and the game runs in a container", path.text);
    if (names_agree)
        return passed(exam, "%s", path.text);
    return failed(exam,
                  container.is_found ? fix_by_mounting(exam)
                                     : words(exam, "%s, or %s", fix_by_sudo(exam, "init"),
                                             fix_by_setting(exam, key, words(exam, "\"%s\"", ours))),
                  "the engine looks in %s, and the script is in %s", path.text, ours);
}
