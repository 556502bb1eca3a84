/* What `hearsay doctor` makes of playerbots' settings, in both families of keys. */
#include "tests/program/healthy_realm.h"

static const char *const families[] = {"AiPlayerbot", "Playerbots"};
static const char *const variables[] = {"AC_AI_PLAYERBOT", "AC_PLAYERBOTS"};

#define CRASH "RandomBotGroupNearby = 1;RandomBotNonCombatStrategies = \"+group,+guild\""

/* At the top of playerbots.conf, where they beat what is there. Semicolons part the lines. */
static void set_keys(const char *family, const char *lines)
{
    for (char *rest = format("%s", lines); rest && *rest;)
        run_in_realm(format("sed -i '1i %s.%s' etc/modules/playerbots.conf", family, strsep(&rest, ";")));
}

static void given_a_realm_of(const char *family)
{
    given_a_healthy_realm();
    given_playerbots("playerbots.conf", family);
    given_playerbots("playerbots.conf.dist", family);
}

static const struct {
    const char *lines, *troubles, *shown; /* an @ stands for the family */
} cases[] = {
    {"", "", "playerbots keys|ok|@.*"},
    {"", "", "playerbots prefix|ok|orders have none"},
    {"", "", "playerbots chatter|ok|bots also say playerbots' own lines (@.RandomBotTalk, "},
    {"RandomBotTalk = 0;EnableBroadcasts = 0", "", "playerbots chatter|ok|its canned lines are off"},
    {"Enabled = 0", "playerbots enabled: failed", "`@.Enabled = 1`"},

    {CRASH, "playerbots grouping: failed", "`@.RandomBotGroupNearby = 0` ($D/etc/modules/playerbots.conf:2)"},
    {"RandomBotGroupNearby = true;NonCombatStrategies = +pvp,~group", "playerbots grouping: failed",
     "(@.NonCombatStrategies) can crash"},
    {"RandomBotGroupNearby = 1;RandomBotCombatStrategies = -group,+group", "playerbots grouping: failed",
     "(@.RandomBotCombatStrategies) can crash"},
    {CRASH ";RandomBotInvitePlayer = 1", "", "playerbots grouping|ok"},
    {CRASH ";RandomBotGroupNearby = 0", "", "playerbots grouping|ok"},
    {CRASH ";RandomBotNonCombatStrategies = +guild,,+grouping,group", "", "playerbots grouping|ok"},
    {CRASH ";RandomBotNonCombatStrategies = +group,-group", "", "playerbots grouping|ok"},

    {"DeleteRandomBotGuilds = 1", "playerbots guilds: advice", "`@.DeleteRandomBotGuilds = 0`"},
    {"DeleteRandomBotGuilds = 1;RandomBotGuildCount = 0", "playerbots guilds: advice", "may disband"},
};

TEST_EACH(only_settings_that_do_harm_are_named_and_by_the_realms_own_key, 2 * COUNT_OF(cases))
{
    const char *family = families[_i % 2], *shown = cases[_i / 2].shown, *mark = strchr(shown, '@');
    given_a_realm_of(family);
    set_keys(family, cases[_i / 2].lines);
    expect_doctor(cases[_i / 2].troubles,
                  mark ? format("%.*s%s%s", (int)(mark - shown), shown, family, mark + 1) : shown);
}

TEST_EACH(harm_is_named_from_variables_alone_and_whatever_hearsay_has_turned_off, 2)
{
    given_a_healthy_realm();
    run_in_realm("rm etc/modules/playerbots.conf");
    setenv("HEARSAY_REALM_MODE", "mechanics", 1);
    setenv("HEARSAY_BAND_ENABLED", "off", 1);
    expect_doctor("", "playerbots grouping|skipped");
    setenv(format("%s_RANDOM_BOT_GROUP_NEARBY", variables[_i]), "1", 1);
    setenv(format("%s_RANDOM_BOT_NON_COMBAT_STRATEGIES", variables[_i]), "+group", 1);
    setenv(format("%s_DELETE_RANDOM_BOT_GUILDS", variables[_i]), "1", 1);
    expect_doctor("playerbots grouping: failed, playerbots guilds: advice",
                  format("(%s_RANDOM_BOT_GROUP_NEARBY)", variables[_i]));
}

TEST(playerbots_has_to_be_on_for_bands_alone)
{
    given_a_realm_of(families[0]);
    set_keys(families[0], "Enabled = 0");
    setenv("HEARSAY_REALM_MODE", "mechanics", 1);
    setenv("HEARSAY_BAND_ENABLED", "on", 1);
    expect_doctor("playerbots enabled: failed", "playerbots is off");
    setenv("HEARSAY_BAND_ENABLED", "off", 1);
    expect_doctor("", "playerbots enabled|skipped");
}

TEST_EACH(a_conf_of_another_family_than_the_sample_is_ignored_by_the_game, 2)
{
    const char *theirs = families[_i], *read = families[!_i];
    given_a_realm_of(theirs);
    given_playerbots("playerbots.conf.dist", read);
    set_keys(theirs, "Enabled = 0");
    expect_doctor("playerbots keys: advice", format("the game ignores your %s.* settings", theirs));
    expect_in(last_doctor.out,
              format("rename %s.* to %s.* (as variables, %s_*)", theirs, read, variables[!_i]));

    given_playerbots("playerbots.conf", read);
    setenv(format("%s_MAX_RANDOM_BOTS", variables[_i]), "40", 1);
    expect_doctor("playerbots keys: advice", format("settings (%s_MAX_RANDOM_BOTS)", variables[_i]));
}

TEST(the_database_variables_belong_to_neither_family)
{
    given_a_realm_of("AiPlayerbot");
    setenv("AC_PLAYERBOTS_DATABASE_INFO", "db;3306;acore;acore;bots", 1);
    setenv("AC_PLAYERBOTS_UPDATES_ENABLE_DATABASES", "1", 1);
    expect_doctor("", "playerbots keys|ok|AiPlayerbot.*");
}

TEST_EACH(harmless_keys_of_one_family_do_not_hide_the_crash_in_the_other, 2)
{
    const char *harmless = families[_i], *fix = format("`%s.RandomBotGroupNearby = 0`", families[!_i]);
    given_a_realm_of(harmless);
    set_keys(harmless, "RandomBotInvitePlayer = 1");
    set_keys(families[!_i], CRASH);
    expect_doctor("playerbots keys: advice, playerbots grouping: failed", fix);
    run_in_realm("rm etc/modules/playerbots.conf.dist");
    expect_doctor("playerbots keys: advice, playerbots grouping: failed", fix);
    expect_in(last_doctor.out, "the game ignores one family");
}

TEST_EACH(a_prefix_is_shown_and_draws_no_advice, 2)
{
    given_a_realm_of(families[_i]);
    set_keys(families[_i], "CommandPrefix = \"#\"");
    expect_doctor("", "playerbots prefix|ok|orders have none");
    must(db_exec(db, "DELETE FROM hearsay_heartbeat"));
    expect_doctor("heartbeat: failed", "playerbots prefix|ok|orders start with #");
}
