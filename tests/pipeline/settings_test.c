#include "core/file.h"
#include "core/units.h"
#include "pipeline/settings/load.h"
#include "tests/fixtures/fixture.h"

static int load(const char *text)
{
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    return settings_load(&test_arena, file_with("hearsay.conf", text, strlen(text)), &settings);
}

#define DATABASE "db.lan;3307;acore;p#ss:w=rd;r2_chars"

static const char *const spellings[] = {
    "[feed]\nbatch_size = 7\nkeep = 90m\n[realm]\ncharacters_database = " DATABASE "\n",
    "\xef\xbb\xbf[feed]\r\nbatch_size = 7\r\nkeep = 90m\r\n[realm]\r\ncharacters_database = " DATABASE,
    "[feed]\rbatch_size = 7\rkeep = 90m\r[realm]\rcharacters_database = " DATABASE "\r",
    "[FEED]\nBatch_Size=7\nKEEP=1H 30M\n[ Realm ]\nCharacters_Database=" DATABASE "\n",
    "[feed]\nbatch_size = \"7\"\nkeep = '1.5 hours'\n[realm]\ncharacters_database = \"" DATABASE "\"\n",
    ("# top\n[feed] ; why\nbatch_size = 7 # small\nkeep = \"90m\"; \"long\"\n\n[realm]\n"
     "characters_database = " DATABASE "\t; mine\n"),
    "  [feed]\n\tbatch_size = 7  \n\tkeep: 90 minutes\n  [realm]\n    characters_database = " DATABASE "\n",
    "[feed]\nbatch_size\u00a0=\u00a07\nkeep = 90m\u00a0\n[realm]\ncharacters_database =\u00a0\"" DATABASE
    "\"\n",
    "feed.batch_size = 7\nfeed.keep = 5400s\nrealm.characters_database = " DATABASE
    "\n[feed]\nbatch_size = 7\n",
};

TEST_EACH(the_file_reads_the_same_however_it_was_saved, COUNT_OF(spellings))
{
    must(load(spellings[_i]));
    ck_assert_int_eq(settings.feed_batch_size, 7);
    ck_assert_int_eq(settings.feed_keep, 90 * MINUTE);
    ck_assert_str_eq(settings.realm_characters_database.password, "p#ss:w=rd");
    ck_assert_str_eq(connection_describe(&test_arena, &settings.realm_characters_database),
                     "r2_chars on db.lan:3307 as acore");
}

TEST(a_file_saved_as_utf16_reads_too)
{
    static const char bytes[] = "\xff\xfew\0i\0p\0e\0.\0y\0a\0r\0d\0s\0=\0\x39\0\r\0\n\0";
    must(settings_load(&test_arena, file_with("wide.conf", bytes, sizeof bytes - 1), &settings));
    ck_assert_int_eq(settings.wipe_yards, 9);
}

static const struct {
    const char *text, *error;
} mistakes[] = {
    {"[feed]\n\nbatchsize = 7\n",
     "hearsay.conf:3: unknown setting 'feed.batchsize'; did you mean feed.batch_size?"},
    {"[wipe]\nbatch_size = 7\n", ":2: unknown setting 'wipe.batch_size'; did you mean feed.batch_size?"},
    {"[weather]\nrain = on\n", ":2: unknown setting 'weather.rain'"},
    {"[feed]\r\nbatch_size = 0\r\n", ":2: feed.batch_size: 0 is out of range (1 to 10000)"},
    {"[feed]\nbatch_size = 1,000\n", ":2: feed.batch_size: '1,000' is not a whole number"},
    {"[feed]\nbatch_size =\n", ":2: feed.batch_size: '' is not a whole number"},
    {"[feed]\nkeep = 14\n", ":2: feed.keep: '14' is not a duration with a unit"},
    {"[feed]\nkeep = -1d\n", ":2: feed.keep: '-1d' is not a duration"},
    {"[feed]\nkeep = 99999999999999999999999d\n", "is out of range"},
    {"[handlers]\ndaily_cap = 100\n", ":2: handlers.daily_cap: '100' is not an amount of money with a unit"},
    {"[wipe]\nenabled = maybe\n", ":2: wipe.enabled: 'maybe' is neither on nor off"},
    {"[wipe]\nyards = 5\nYards = 6\n", ":3: wipe.Yards already has another value at "},
    {"[wipe\nyards = 5\n", ":1: expected [section] or key = value"},
    {"[wipe] yards = 5\n", ":1: a [section] stands on a line of its own"},
    {"[wipe]\nyards 5\n", ":2: expected [section] or key = value"},
    {"[wipe]\nyards = \"5\n", ":2: the value starts with a quote"},
    {"[realm]\nworld_database = h;3306;u;secret\n", ":2: realm.world_database: expected host;port;"},
    {"[realm]\nworld_database = h;secret;u;p;d\n", ":2: realm.world_database: the port is not a number"},
    {"[realm]\nworld_database h;1;u;secret=;d\n", ":2: expected [section] or key = value"},
    {"[realm]\nworldserver_conf = /no/such.conf\n", "cannot read /no/such.conf"},
};

TEST_EACH(a_mistake_is_named_with_file_and_line, COUNT_OF(mistakes))
{
    ck_assert_int_lt(load(mistakes[_i].text), 0);
    expect_in(error_message(), mistakes[_i].error);
    expect_not_in(error_message(), "secret");
}

TEST(a_long_line_is_read_whole_or_refused)
{
    must(load(format("realm.data_dir = /%01000d\n", 0)));
    ck_assert_uint_eq(strlen(settings.realm_data_dir), 1001);
    ck_assert_int_lt(load(format("\nrealm.data_dir = /%05000d\n", 0)), 0);
    expect_in(error_message(), ":2: the line is longer than");
}

TEST(a_file_has_at_most_2000_settings_and_256_kib)
{
    struct text text = {.arena = &test_arena};
    for (int i = 0; i < 2000; i++)
        text_addf(&text, "cities.town%d = map 0, x 1..2, y 1..2\n", i);
    must(load(text.bytes));
    ck_assert_uint_eq(settings.entries.count, 2000);
    ck_assert_int_lt(load(format("%sfeed.batch_size = 7\n", text.bytes)), 0);
    expect_in(error_message(), ":2001: the file has more than 2000 settings");
    ck_assert_int_lt(settings_load(&test_arena, "/dev/zero", &settings), 0);
    expect_in(error_message(), "larger than the limit of 256 KiB");
}

TEST(a_value_from_elsewhere_is_no_longer_than_a_line)
{
    setenv("AC_DATA_DIR", format("%04096d", 0), 1);
    must(load(""));
    setenv("AC_DATA_DIR", format("%04097d", 0), 1);
    ck_assert_int_lt(load(""), 0);
    expect_in(error_message(), "AC_DATA_DIR: realm.data_dir: the value is longer than 4096 bytes");
    ck_assert_int_lt(load("realm.worldserver_conf = /dev/zero"), 0);
    expect_in(error_message(), "larger than the limit of 4096 KiB");
}

TEST(each_source_beats_the_one_before)
{
    static const char game[] =
        "\xef\xbb\xbf[worldserver]\r\n# CharacterDatabaseInfo = \"x\"\r\n"
        "CharacterDatabaseInfo = \"h;1;u;p;game\" # live\r\nCharacterDatabaseInfo = \"h;1;u;p;twice\"\r\n"
        "WorldDatabaseInfo=\"h;1;u;p;game\"\r\nLoginDatabaseInfo = \"h;1;u;p;game\"\r\nDataDir = \".\"\r\n";
    file_with("worldserver.conf", game, sizeof game - 1);
    setenv("AC_WORLD_DATABASE_INFO", "h;1;u;p;docker", 1);
    setenv("AC_LOGIN_DATABASE_INFO", "h;1;u;p;docker", 1);
    setenv("HEARSAY_REALM_DATA_DIR", "/variable", 1);
    must(load(
        "[realm]\nworldserver_conf = worldserver.conf\nlogin_database = h;1;u;p;file\ndata_dir = /file\n"));
    ck_assert_str_eq(settings.realm_characters_database.database, "game");
    ck_assert_str_eq(settings.realm_world_database.database, "docker");
    ck_assert_str_eq(settings.realm_login_database.database, "file");
    ck_assert_str_eq(settings.realm_data_dir, "/variable");
}

TEST(a_mistyped_variable_is_an_error_but_a_strangers_is_not)
{
    setenv("HEARSAY_HOME_DIR", "/somewhere", 1);
    setenv("HEARSAY_HANDLERS_DAILY_CAP", "2g 50s", 1);
    must(load(""));
    ck_assert_int_eq(settings.handlers_daily_cap, 2 * GOLD + 50 * SILVER);
    setenv("HEARSAY_FEED_BATCHSIZE", "7", 1);
    ck_assert_int_lt(load(""), 0);
    expect_in(error_message(), "HEARSAY_FEED_BATCHSIZE: unknown setting 'feed.batchsize'");
}
