/* Playerbots' settings. hearsay works with the shipped ones, so these checks look only for what does harm. */
#include "pipeline/handler.h"
#include "sidecar/doctor/exam.h"

/* Playerbots renamed every key in 2026, and each version reads only its own. */
enum family { OLD_KEYS, NEW_KEYS, FAMILIES };
static const char *const beginnings[FAMILIES] = {"AiPlayerbot.", "Playerbots."};

/* Where some key of the family is set, or NULL. */
static const char *find_family(const struct game_conf *conf, enum family family)
{
    static const char *const in_both[] = {"Playerbots.Updates.", "PlayerbotsDatabase", NULL};
    return conf ? game_conf_find(conf, beginnings[family], in_both) : NULL;
}

static enum family other_than(enum family family)
{
    return family == OLD_KEYS ? NEW_KEYS : OLD_KEYS;
}

/* By the sample that the build installed. Without one, the game may read either family. */
static bool is_ignored(const struct exam *exam, enum family family)
{
    const struct game_conf *sample = game_conf_sample(exam->game, "playerbots");
    return find_family(sample, other_than(family)) && !find_family(sample, family);
}

static const char *key_in(struct exam *exam, enum family family, const char *name)
{
    return words(exam, "%s%s", beginnings[family], name);
}

static bool is_on(struct exam *exam, enum family family, const char *name)
{
    return game_conf_is_on(exam->game, key_in(exam, family, name), false);
}

/* The key that gives the setting in a family that the game may read, or NULL. */
static const char *key_that_counts(struct exam *exam, const char *name)
{
    for (enum family family = 0; family < FAMILIES; family++)
        if (game_conf_get(exam->game, key_in(exam, family, name)).text && !is_ignored(exam, family))
            return key_in(exam, family, name);
    return NULL;
}

static bool has_settings(const struct exam *exam)
{
    return find_family(exam->game, OLD_KEYS) || find_family(exam->game, NEW_KEYS);
}

static struct finding unknown(struct exam *exam)
{
    return skipped(exam, "playerbots.conf was not found");
}

struct finding check_playerbots_keys(struct exam *exam)
{
    if (!has_settings(exam))
        return unknown(exam);
    const char *where[FAMILIES];
    for (enum family family = 0; family < FAMILIES; family++) {
        const char *theirs = beginnings[family], *read = beginnings[other_than(family)];
        where[family] = find_family(exam->game, family);
        if (where[family] && is_ignored(exam, family))
            return advised(exam,
                           words(exam,
                                 "rename %s* to %s* (as variables, %s*), and restart the game; "
                                 "if the .dist is older than the game, replace the .dist instead",
                                 theirs, read, game_conf_variable(exam->arena, read)),
                           "playerbots.conf.dist has %s* keys, so the game ignores your %s* settings (%s)",
                           read, theirs, where[family]);
    }
    if (where[OLD_KEYS] && where[NEW_KEYS])
        return advised(exam, "keep the family of keys that your playerbots' playerbots.conf.dist has",
                       "there are both %s* settings (%s) and %s* ones (%s), and the game ignores one family",
                       beginnings[OLD_KEYS], where[OLD_KEYS], beginnings[NEW_KEYS], where[NEW_KEYS]);
    return passed(exam, "%s*", beginnings[where[OLD_KEYS] ? OLD_KEYS : NEW_KEYS]);
}

struct finding check_playerbots_enabled(struct exam *exam)
{
    bool are_needed = exam->settings.director_enabled;
    FOR_EACH_HANDLER (handler, exam->settings.handlers)
        are_needed |= (*handler)->needs_bots && handler_is_on(*handler, &exam->settings);
    if (!are_needed)
        return skipped(exam, "all that needs bots is off");
    for (enum family family = 0; family < FAMILIES; family++) {
        const char *key = key_in(exam, family, "Enabled");
        if (!game_conf_is_on(exam->game, key, true) && !is_ignored(exam, family))
            return failed(exam, fix_by_setting(exam, key, "1"),
                          "playerbots is off, so there is no bot to speak");
    }
    return passed(exam, "nothing turns it off");
}

struct finding check_playerbots_prefix(struct exam *exam)
{
    if (!exam->settings.chat_enabled)
        return skipped(exam, "chat is off");
    const char *key = key_that_counts(exam, "CommandPrefix");
    const char *saved = key ? game_conf_get(exam->game, key).text : NULL;
    const char *in_use = script_is_alive(exam) ? status_text(exam, "script.abilities.command_prefix") : saved;
    if (!in_use)
        return skipped(exam, "CommandPrefix is not among the game's settings");
    return *in_use ? passed(exam, "orders start with %s, which the MultiBot addon does not send", in_use)
                   : passed(exam, "orders have none, and hearsay needs none");
}

struct finding check_playerbots_chatter(struct exam *exam)
{
    static const struct {
        const char *name;
        bool fallback;
    } switches[] = {{"RandomBotTalk", false}, {"EnableBroadcasts", true}};
    if (!exam->settings.chat_enabled && !exam->settings.director_enabled)
        return skipped(exam, "chat and director are off");
    struct text on = {.arena = exam->arena};
    size_t known = 0;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const char *key = key_that_counts(exam, switches[i].name);
        known += key != NULL;
        if (key && game_conf_is_on(exam->game, key, switches[i].fallback))
            text_addf(&on, "%s%s", on.length ? ", " : "", key);
    }
    if (on.length)
        return passed(
            exam,
            "bots also say playerbots' own lines (%s); hearsay speaks in their place, so set each to 0 to hear only ours",
            text_string(&on));
    return known == COUNT_OF(switches) ? passed(exam, "its canned lines are off")
                                       : skipped(exam, "its switches are not among the game's settings");
}

/* The list is applied in order, to bots that start without the strategy. */
static bool adds_group(struct exam *exam, const char *changes)
{
    bool has = false;
    for (char *rest = changes ? arena_strdup(exam->arena, changes) : NULL; rest;) {
        const char *change = text_trim(strsep(&rest, ","));
        if (*change && strchr("+-~", *change) && text_equal(change + 1, "group"))
            has = *change == '~' ? !has : *change == '+';
    }
    return has;
}

/* The `group` strategy has a bot go through the players near it. Unless it may invite humans, it asks each
 * one's AI whether they are human, and a human has none. Returns the key that gives the strategy, or NULL. */
static const char *crashing_strategies(struct exam *exam, enum family family)
{
    static const char *const lists[] = {"RandomBotNonCombatStrategies", "NonCombatStrategies",
                                        "RandomBotCombatStrategies", "CombatStrategies"};
    if (!is_on(exam, family, "RandomBotGroupNearby") || is_on(exam, family, "RandomBotInvitePlayer"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (adds_group(exam, game_conf_get(exam->game, key_in(exam, family, lists[i])).text))
            return key_in(exam, family, lists[i]);
    return NULL;
}

/* This and the guilds' check also judge a family that seems ignored: the sample may be stale, and renaming
 * the keys would bring the harm on. */
struct finding check_playerbots_grouping(struct exam *exam)
{
    for (enum family family = 0; family < FAMILIES; family++) {
        const char *strategies = crashing_strategies(exam, family);
        const char *nearby = key_in(exam, family, "RandomBotGroupNearby");
        if (strategies)
            return failed(exam, fix_by_setting(exam, nearby, "0"),
                          "%s with the group strategy (%s) can crash the game when a human in no party is "
                          "among bots",
                          nearby, strategies);
    }
    return has_settings(exam) ? passed(exam, "nothing is set that is known to crash the game")
                              : unknown(exam);
}

struct finding check_playerbots_guilds(struct exam *exam)
{
    static const char name[] = "DeleteRandomBotGuilds";
    for (enum family family = 0; family < FAMILIES; family++)
        if (is_on(exam, family, name))
            return advised(
                exam, fix_by_setting(exam, key_in(exam, family, name), "0"),
                "%s is on, so any start of the game may disband every guild that a random bot leads",
                key_in(exam, family, name));
    return has_settings(exam) ? passed(exam, "a start of the game disbands none") : unknown(exam);
}
