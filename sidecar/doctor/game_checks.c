/* The settings of the game and of mod-ale. A key that is set nowhere is not judged: the file that sets it may
 * be out of our sight. */
#include "sidecar/doctor/exam.h"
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
    if (strstr(between_slashes(exam, ours), between_slashes(exam, path.text)) ||
        strstr(resolved(exam, ours), resolved(exam, path.text)))
        return passed(exam, "%s", path.text);
    if (script_is_alive(exam))
        return passed(exam, "%s, which must lead to %s, since the script runs", path.text, ours);
    return failed(exam,
                  words(exam, "%s, or %s", fix_by_sudo(exam, "init"),
                        fix_by_setting(exam, key, words(exam, "\"%s\"", ours))),
                  "the engine looks in %s, and the script is in %s", path.text, ours);
}
