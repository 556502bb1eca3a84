#include "pipeline/settings/game_conf.h"
#include "tests/fixtures/fixture.h"

static const struct game_conf *load(const char *worldserver_conf, const char *then)
{
    const struct game_conf *conf;
    ck_assert_int_eq(
        shell(format("cd \"$SCRATCH_DB\" && rm -rf game && mkdir -p game/modules && cd game/modules && %s",
                     then))
            .status,
        0);
    must(game_conf_load(
        &test_arena, file_with("game/worldserver.conf", worldserver_conf, strlen(worldserver_conf)), &conf));
    return conf;
}

static const struct {
    const char *file, *value;
} spellings[] = {
    {"\xef\xbb\xbfKey = \"a b\"\r\n", "a b"},
    {"[worldserver]\n\t Key=a=b ", "a=b"},
    {"Key = first\nKey = second\n", "first"},
    {"# Key = no\n  #Key = no\nkey = no\nKey\nKey.More = no\n", NULL},
    {"Key = \"a#b\" # a remark\n", "a#b"},
    {"Key = a # the game knows no such remark\n", "a # the game knows no such remark"},
    {"Key = \"it's \"quoted\"\"\n", "it's quoted"},
    {"Key =\n", ""},
};

TEST_EACH(a_value_reads_as_the_game_reads_it, COUNT_OF(spellings))
{
    ck_assert_pstr_eq(game_conf_get(load(spellings[_i].file, "true"), "Key").text, spellings[_i].value);
}

TEST(a_module_beats_the_main_file_and_a_variable_beats_both)
{
    const struct game_conf *conf =
        load("A = main\nB = main\nC = main\nD = main\n",
             "printf 'A = a\\nB = a\\n' >a.conf; printf 'B = b\\nB = twice\\nD = b' >b.conf;"
             "echo 'C = sample' >c.conf.dist; mkdir folder.conf");
    setenv("AC_D", "Yes", 1);
    ck_assert_str_eq(game_conf_get(conf, "A").text, "a");
    ck_assert_str_eq(game_conf_get(conf, "B").text, "b");
    expect_in(game_conf_get(conf, "B").where, "/modules/b.conf:1");
    ck_assert_str_eq(game_conf_get(conf, "C").text, "main");
    ck_assert_str_eq(game_conf_get(conf, "D").where, "AC_D");
    ck_assert(game_conf_is_on(conf, "D", false) && game_conf_is_on(conf, "C", true) &&
              !game_conf_is_on(conf, "E", false));
}

TEST(a_key_gives_the_variable_that_the_game_looks_for)
{
    static const char *const pairs[][2] = {
        {"ALE.ScriptPath", "AC_ALE_SCRIPT_PATH"},
        {"CharacterDatabase.WorkerThreads", "AC_CHARACTER_DATABASE_WORKER_THREADS"},
        {"RealmID", "AC_REALM_ID"},
        {"AiPlayerbot.Level60Bots-x", "AC_AI_PLAYERBOT_LEVEL_60_BOTS_X"},
        {"Arena1.On", "AC_ARENA_1__ON"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        ck_assert_str_eq(game_conf_variable(&test_arena, pairs[i][0]), pairs[i][1]);
}
