#include "handlers/raid/raids.h"
#include "knowledge/language/glossary.h"
#include "knowledge/world/cache.h"
#include "tests/fixtures/asking.h"
#include "tests/fixtures/stories.h"
#include "tests/fixtures/town.h"
#include "tests/fixtures/typing.h"

#define RAID(more)                                                                                        \
    "{\"town\": \"tallowmere\", \"side\": \"Horde\", \"gate\": [1100, 420, 0], \"camp\": [1100, 320, 0]," \
    " \"hosts\": [{\"name\": \"bandits\", \"raiders\": [80004], \"leader\": 80003}]" more "}"

static void given_raid_file(const char *text)
{
    ck_assert_int_eq(shell("mkdir -p \"$SCRATCH_DB/raids\"").status, 0);
    file_with("raids/mine.json", text, strlen(text));
    set_setting("raid.folder", format("%s/raids", getenv("SCRATCH_DB")));
    setenv("HEARSAY_RAID_FOLDER", settings.raid_folder, 1);
    setenv("HEARSAY_CITIES_TALLOWMERE", TOWN_BOX, 1);
}

static void given_a_raid(void)
{
    given_the_pace("stormy");
    given_raid_file(RAID(", \"waves\": 2, \"wave_size\": 3"));
    city("snapshot tallowmere", 0, "city");
    ann_types("story start raid Tallowmere");
    wait_for(SECOND);
    expect_in(news_for_ann(), ".hs peace");
    expect_sql("raid_feared", "SELECT kind FROM hearsay_facts");
    ck_assert_str_eq(story("directions"), "NULL");
    wait_for(5 * MINUTE);
}

static const char *count_of(const char *verb)
{
    return query_text(db,
                      "SELECT (LENGTH(directions) - LENGTH(REPLACE(directions, ?, ''))) DIV LENGTH(?)"
                      " FROM hearsay_stories ORDER BY id DESC LIMIT 1",
                      verb, verb);
}

static void fight(void)
{
    ann.is_fighting = true;
    wait_for(SECOND);
    ann.is_fighting = false;
}

TEST_EACH(the_leader_shows_after_the_waves_and_only_who_fought_is_paid, 2)
{
    given_a_raid();
    if (_i)
        fight();
    wait_for(30 * SECOND);
    ck_assert_str_eq(count_of("raider"), "3");
    for (int number = 2; number <= 6; number++) {
        expect_not_in(story("directions"), "raider 0 ");
        script_reports("slain", number);
        script_reports("slain", number);
        wait_for(20 * SECOND);
    }
    script_reports("slain", 1);
    expect_in(story("directions"), "raider 0 80003 300 0 1100 320 0 0 1100 320 0");
    script_reports("slain", 0);
    script_reports("slain", 0);
    expect_sql("held|0|NULL", "SELECT state, live, directions FROM hearsay_stories");
    expect_sql(_i ? "8100" : "", "SELECT copper FROM hearsay_commands WHERE kind = 'mail'");
    expect_sql(_i ? "Ann" : "NULL", "SELECT doer FROM hearsay_facts WHERE kind = 'raid_held'");
}

TEST(a_fallen_town_loses_only_traders_whom_no_quest_names_and_gets_them_back_over_the_hour)
{
    given_a_raid();
    AUTO_DB struct db *tables = open_database(INVENTED_WORLD);
    const char *before = world_checksums(tables);
    fight();
    wait_for(10 * MINUTE);
    const char *away = city("diff tallowmere", 0, "away");
    expect_in(away, "Nan Dimity");
    static const char *const spared[] = {"Featherstone", "Applewhite", "Watchman"};
    for (size_t i = 0; i < COUNT_OF(spared); i++)
        expect_not_in(away, spared[i]);
    long gone = strtol(count_of("gone"), NULL, 10);
    wait_for(30 * MINUTE);
    ck_assert_int_eq(strtol(count_of("gone"), NULL, 10), gone - gone / 2);
    wait_for(30 * MINUTE);
    expect_sql("fell|0", "SELECT state, live FROM hearsay_stories");
    expect_sql("4050", "SELECT copper FROM hearsay_commands WHERE kind = 'mail'");
    ck_assert_str_eq(world_checksums(tables), before);
}

TEST_EACH(hunting_the_leader_or_a_restore_brings_everyone_back, 2)
{
    given_a_raid();
    wait_for(10 * MINUTE);
    script_reports("spared", 5009);
    expect_not_in(story("directions"), "gone 5009 ");
    ck_assert_str_eq(city("restore tallowmere --dry-run", 0, "story"), "1");
    ck_assert_str_eq(story("state"), "fallen");
    if (_i)
        ck_assert_str_eq(city("restore tallowmere", 0, "story,needs_restart"), "1|false");
    else
        script_reports("slain", 0);
    expect_sql(_i ? "stopped|NULL" : "avenged|NULL", "SELECT state, directions FROM hearsay_stories");
    ck_assert_str_eq(city("diff tallowmere", 0, "story,away"), "null|[]");
}

TEST_EACH(the_dead_and_those_who_fight_elsewhere_are_no_defenders, 3)
{
    given_a_raid();
    ann.busy = _i == 0 ? "dead" : NULL;
    ann.y = _i == 1 ? 600 : 450;
    if (_i == 2) {
        wait_for(10 * MINUTE);
        ann.y = 320;
    }
    fight();
    wait_for(MINUTE);
    script_reports("slain", 0);
    expect_sql(
        "0|0",
        "SELECT live, (SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail') FROM hearsay_stories");
}

TEST(an_enemy_of_the_town_is_no_defender)
{
    given_a_raid();
    happen("kill", kill_json(character_json(guid_of("Foe"), "Foe", 1, false),
                             creature(80004, "Bandit", 0, 18), place_json(0, 0, 1100, 400)));
    happen("kill", kill_json(player("Bea"), creature(80004, "Bandit", 0, 18), place_json(0, 0, 1100, 400)));
    script_reports("slain", 0);
    expect_sql(format("%u", guid_of("Bea")), "SELECT target_guid FROM hearsay_commands WHERE kind = 'mail'");
}

TEST(a_warning_does_not_outlast_the_sidecars_absence)
{
    given_the_pace("stormy");
    given_raid_file(RAID(""));
    city("snapshot tallowmere", 0, "city");
    ann_types("story start raid Tallowmere");
    wait_for(SECOND);
    story_time += DAY;
    wait_for(SECOND);
    ck_assert_str_eq(story("reason"), "the sidecar was away");
}

TEST(a_refusal_names_what_is_lacking)
{
    given_the_pace("stormy");
    given_raid_file(RAID(""));
    expect_in(ann_types("story start raid"), "Ann is near no town");
    expect_in(ann_types("story start raid the crossroads"), "Crossroads has no baseline");
    expect_in(ann_types("story start raid Atlantis"), "'Atlantis' is no human, nor a town");
    city("snapshot tallowmere", 0, "city");
    ann.level = 30;
    expect_in(ann_types("story start raid"), "are within 5 levels of Ann");
    ann.level = 20;
    happen("command", format("{\"who\":%s,\"text\":\".hs peace\",\"gm\":false}", player("Bea")));
    must(db_exec(db, "INSERT INTO hearsay_presence (guid, seen_at, scene) VALUES (?, ?, ?)", guid_of("Bea"),
                 db_time(story_time),
                 format("{\"who\":%s,\"place\":%s}", player("Bea"), place_json(0, 0, 1100, 500))));
    expect_in(ann_types("story start raid"), ", and has asked for peace");
}

static const char *const flawed[][2] = {
    {"{\"town\": ", "line 1"},
    {RAID(", \"wave\": 2"), "may have waves"},
    {RAID(", \"waves\": 10, \"wave_size\": 3"), "from 1 to 29"},
    {RAID(", \"waves\": 4294967297"), "from 1 to 29"},
    {"{\"town\": \"Tallowmere\", \"side\": \"both\", \"gate\": [1, 2], \"camp\": 0, \"hosts\": []}",
     "gate: expected [x, y, z]"},
    {"{\"town\": \"Tallowmere\", \"side\": \"both\", \"gate\": [0, 0, 0], \"camp\": [0, 99, 0], \"hosts\": [{\"name\": \"x\","
     " \"raiders\": [80004], \"leader\": 80017}]}",
     "creature 80017 is a rare"},
};

TEST_EACH(raid_list_names_the_flaw_in_a_file, COUNT_OF(flawed))
{
    given_the_pace("stormy");
    given_raid_file(flawed[_i][0]);
    const char *rows = listed("raid list", "file,state,error");
    expect_in(strstr(rows, "mine.json|failed|"), flawed[_i][1]);
}

TEST(every_shipped_raid_fits_the_real_world)
{
    AUTO_DB struct db *tables = load_the_real_world("the shipped raids");
    const char *rows = listed("raid list", "town,state");
    expect_not_in(rows, "failed");
    raid_list raids;
    must(raids_load(&test_arena, &settings, &raids));
    ck_assert_uint_eq(raids.count, 20);
}

TEST(the_missing_are_named_in_the_readers_language)
{
    given_a_raid();
    AUTO_GLOSSARY struct glossary names = {0};
    glossary_add(&names, THING_CREATURE, "Nan Dimity", "Oma Dimity");
    glossary_use(language_named("German"), &names);
    typed(".hs language German");
    wait_for(10 * MINUTE);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE INSTR(text, 'Oma Dimity')");
}
