/* The settings of mod-ale and playerbots. Stock playerbots settings work with hearsay, so most of this is
 * advice. A key that is set nowhere is not judged: the file that sets it may be out of our sight. */
#include "sidecar/doctor/exam.h"
#include "sidecar/install/discovery.h"
#include "sidecar/install/paths.h"

#define RESTART ", and restart the game"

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

/* Lines to set, each with where its key is now. */
static void add_change(struct text *changes, const char *key, const char *wanted, struct game_value now)
{
    text_addf(changes, "%s`%s = %s` (%s)", changes->length ? ", " : "set ", key, wanted,
              now.text ? now.where : "playerbots.conf");
}

static const char *fix_by_setting(struct exam *exam, const char *key, const char *wanted)
{
    struct text change = {.arena = exam->arena};
    add_change(&change, key, wanted, game_conf_get(exam->game, key));
    return words(exam, "%s" RESTART, text_string(&change));
}

struct finding check_ale_enabled(struct exam *exam)
{
    const char *key = engine_key(exam->arena, exam->game, "Enabled");
    struct game_value enabled = game_conf_get(exam->game, key);
    bool has_conf = *settings_worldserver_conf(&exam->settings);
    bool was_heard = json_is_object(status_member(exam, "script"));
    if (!enabled.text && has_conf && !was_heard &&
        !game_conf_get(exam->game, engine_key(exam->arena, exam->game, "ScriptPath")).text)
        return advised(exam,
                       "build the game with mod-ale, and copy modules/mod_ale.conf.dist to mod_ale.conf",
                       "the game has no settings for mod-ale, which is what runs the script");
    if (!enabled.text)
        return skipped(exam, "ALE.Enabled is not among the game's settings");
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
    if (!*ours || !path.text)
        return skipped(exam, "%s",
                       *ours ? "ALE.ScriptPath is not among the game's settings"
                             : "install.script_dir is not set");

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

struct finding check_playerbots_enabled(struct exam *exam)
{
    const struct settings *settings = &exam->settings;
    struct game_value enabled = game_conf_get(exam->game, "AiPlayerbot.Enabled");
    if (!settings->chat_enabled && !settings->director_enabled && !settings->band_enabled)
        return skipped(exam, "chat, director and band are all off");
    if (!game_conf_is_on(exam->game, "AiPlayerbot.Enabled", true))
        return failed(exam, fix_by_setting(exam, "AiPlayerbot.Enabled", "1"),
                      "playerbots is off, so there is no bot to speak or to form a band");
    return passed(exam, "%s", enabled.text ? enabled.where : "nothing turns it off");
}

struct finding check_playerbots_prefix(struct exam *exam)
{
    static const char key[] = "AiPlayerbot.CommandPrefix";
    if (!exam->settings.chat_enabled)
        return skipped(exam, "chat is off");
    const char *saved = game_conf_get(exam->game, key).text;
    const char *in_use = script_is_alive(exam) ? status_text(exam, "script.abilities.command_prefix") : saved;
    if (!in_use)
        return skipped(exam, "%s is not among the game's settings", key);
    if (*in_use)
        return passed(exam, "orders start with %s", in_use);
    return advised(exam,
                   saved && *saved ? "restart the game, which has not read the new prefix yet"
                                   : fix_by_setting(exam, key, "\"#\""),
                   "with no prefix, bots take a line such as \"stay close\" for an order");
}

struct wish {
    const char *key;
    bool on;
};

/* Adds the switches that are the wrong way round. Returns whether any of them is set at all. */
static bool add_wishes(struct exam *exam, struct text *changes, const struct wish *wishes)
{
    bool any_known = false;
    for (; wishes->key; wishes++) {
        struct game_value value = game_conf_get(exam->game, wishes->key);
        any_known |= value.text != NULL;
        if (game_conf_is_on(exam->game, wishes->key, wishes->on) != wishes->on)
            add_change(changes, wishes->key, wishes->on ? "1" : "0", value);
    }
    return any_known;
}

static struct finding unknown(struct exam *exam)
{
    return skipped(exam, "playerbots.conf was not found");
}

struct finding check_playerbots_chatter(struct exam *exam)
{
    static const struct wish silence[] = {{"AiPlayerbot.RandomBotTalk", false},
                                          {"AiPlayerbot.EnableBroadcasts", false},
                                          {"AiPlayerbot.RandomBotSuggestDungeons", false},
                                          {0}};
    struct text changes = {.arena = exam->arena};
    if (!exam->settings.chat_enabled && !exam->settings.director_enabled)
        return skipped(exam, "chat and director are off");
    if (!add_wishes(exam, &changes, silence))
        return unknown(exam);
    if (!changes.length)
        return passed(exam, "its canned lines are off");
    return advised(exam, words(exam, "%s" RESTART, text_string(&changes)),
                   "bots also say playerbots' canned lines");
}

struct finding check_playerbots_grouping(struct exam *exam)
{
    static const char key[] = "AiPlayerbot.RandomBotNonCombatStrategies";
    static const struct wish company[] = {
        {"AiPlayerbot.RandomBotGroupNearby", true}, {"AiPlayerbot.RandomBotGuildNearby", true}, {0}};
    struct text changes = {.arena = exam->arena};
    struct game_value strategies = game_conf_get(exam->game, key);
    if (!exam->settings.band_enabled)
        return skipped(exam, "band is off");
    if (!add_wishes(exam, &changes, company) && !strategies.text)
        return unknown(exam);

    /* +guild alone is not asked for: it has crashed some servers, and docs/bands.md says to leave it out
     * then. */
    const char *has = strategies.text ? strategies.text : "";
    if (!strstr(has, "+group"))
        add_change(
            &changes, key,
            words(exam, "\"%s%s+group%s\"", has, *has ? "," : "", strstr(has, "+guild") ? "" : ",+guild"),
            strategies);
    if (!changes.length)
        return passed(exam, "bots group by themselves");
    return advised(exam, words(exam, "%s" RESTART, text_string(&changes)),
                   "bots do not form parties or guilds by themselves, so few bands arise");
}

struct finding check_playerbots_guilds(struct exam *exam)
{
    static const char key[] = "AiPlayerbot.RandomBotGuildCount";
    struct game_value count = game_conf_get(exam->game, key);
    if (!exam->settings.band_enabled)
        return skipped(exam, "band is off");
    if (!count.text)
        return unknown(exam);
    if (text_equal(count.text, "0"))
        return passed(exam, "no guilds are premade");
    return advised(exam, fix_by_setting(exam, key, "0"), "%s",
                   game_conf_is_on(exam->game, "AiPlayerbot.DeleteRandomBotGuilds", false)
                       ? "each start of the game disbands every guild that a bot leads"
                       : "playerbots puts bots in premade guilds, so they found none of their own");
}
