#include "tests/fixtures/fixture.h"

#define LADDER listed("grudge list", "killer,victim,kills,rank")
#define NOTICES "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'notice' AND target_guid = ?"
#define LAST_NOTICE query_text(db, "SELECT text FROM hearsay_commands ORDER BY id DESC LIMIT 1")

static void slays(const char *killer, const char *victim)
{
    given(NOON, "death", death_json(victim, killer, HERE));
    drain_feed();
}

TEST(five_kills_climb_the_ladder_and_the_human_hears_each_step)
{
    set_setting("epithet.enabled", "off");
    static const char *const ranks[] = {"Rival", "Menace", "Scourge", "Nemesis", "Archnemesis"};
    for (int i = 0; i < 5; i++) {
        slays(bot("Grub"), human("Ann"));
        ck_assert_str_eq(LADDER, format("Grub|Ann|%d|%s", i + 1, ranks[i]));
        expect_in(LAST_NOTICE, ranks[i]);
        expect_in(LAST_NOTICE, "Grub");
    }
    slays(bot("Grub"), human("Ann"));
    ck_assert_str_eq(LADDER, "Grub|Ann|6|Archnemesis");
    expect_sql("5", NOTICES, guid_of("Ann"));
}

TEST(revenge_is_acknowledged_once_and_leaves_the_rank_alone)
{
    slays(bot("Grub"), human("Ann"));
    slays(bot("Grub"), human("Ann"));
    slays(human("Ann"), bot("Grub"));
    expect_in(text_fold(&test_arena, LAST_NOTICE), "grub");
    expect_sql("3", NOTICES, guid_of("Ann"));
    slays(human("Ann"), bot("Grub"));
    expect_sql("3", NOTICES, guid_of("Ann"));
    expect_sql("0", NOTICES, guid_of("Grub"));
    ck_assert_str_eq(listed("grudge show aNN", "killer,kills,rank,avenged"),
                     "Ann|2|Menace|false\nGrub|2|Menace|true");
}

TEST(no_grudge_against_oneself_a_creature_or_in_a_battleground)
{
    slays(human("Ann"), human("Ann"));
    slays(creature(1, "Wolf", RANK_NORMAL, 5), human("Ann"));
    slays("null", human("Ann"));
    given(NOON, "death", death_json(human("Ann"), bot("Grub"), with(HERE, "\"battleground\":true")));
    drain_feed();
    expect_sql("4", "SELECT COUNT(*) FROM hearsay_events WHERE state = 'done'");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_grudges");
}

TEST(the_ladder_can_be_made_steeper)
{
    set_setting("grudge.kills_per_rank", "3");
    for (int i = 0; i < 4; i++)
        slays(bot("Grub"), human("Ann"));
    ck_assert_str_eq(LADDER, "Grub|Ann|4|Menace");
    expect_sql("1\n4", "SELECT event_id FROM hearsay_commands ORDER BY id");
}

TEST(a_guid_that_comes_back_as_another_race_inherits_nothing)
{
    slays(character_json(900, "Grub", 2, true), human("Ann"));
    slays(character_json(900, "Grub", 2, true), human("Ann"));
    slays(character_json(900, "Moo", 6, true), human("Ann"));
    ck_assert_str_eq(LADDER, "Moo|Ann|1|Rival");
}

TEST(a_renamed_character_keeps_their_grudges)
{
    slays(character_json(900, "Grub", 2, true), human("Ann"));
    slays(character_json(900, "Grubb", 2, true), human("Ann"));
    ck_assert_str_eq(LADDER, "Grubb|Ann|2|Menace");
}

TEST(a_name_matches_in_any_case_but_not_across_accents)
{
    slays(bot("Thràll"), human("Ann"));
    slays(bot("Thrall"), human("Bob"));
    ck_assert_str_eq(listed("grudge show THRÀLL", "victim"), "Ann");
    ck_assert_str_eq(listed("grudge show thrall", "victim"), "Bob");

    must(db_exec(db, "INSERT INTO characters (guid, name, race, class) VALUES (?, 'Renamed', 1, 1)",
                 guid_of("Bob")));
    ck_assert_str_eq(listed("grudge show renamed", "killer"), "Thrall");
    struct outcome unknown = shell("hearsay grudge show Nobody");
    ck_assert_int_eq(unknown.status, 1);
    expect_in(unknown.err, "no character is named 'Nobody'");
}
