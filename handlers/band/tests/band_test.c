#include "handlers/band/lineups.h"
#include "tests/fixtures/society.h"
#include "tests/fixtures/typing.h"

#define BANDS                                                        \
    "SELECT sittings, COUNT(*) FROM hearsay_lineups l" JOIN_REGULARS \
    " WHERE name IS NOT NULL GROUP BY id, sittings ORDER BY id"

/* Each word is a snapshot: the letters of the one party, or - for none. The game's id is never the same. */
static void play(const char *snapshots)
{
    static int id;
    for (char *rest = format("%s", snapshots); rest;) {
        must(db_exec(db, "DELETE FROM group_member"));
        id++;
        for (const char *letter = strsep(&rest, " "); *letter && *letter != '-'; letter++)
            given_party(id, format("%c", *letter));
        pass_time(1);
    }
}

static const struct {
    const char *snapshots, *bands; /* sittings|members */
} histories[] = {
    {"ABC", ""},
    {"ABC ABC ABC ABC ABC", ""},
    {"ABC - ABC", ""},
    {"ABC - ABC ABC - ABC", "3|3"},
    {"AB - AB - AB - AB", "4|2"},
    {"A - A - A", ""},
    {"ABC - ABD - ABC", ""},
    {"ABC ABD ABC ABD ABC", "3|3"},
    {"ABCD - ABCE - FBCD", "3|4"},
    {"ABCD ABCE ABCD ABCE ABCD", ""},
    {"ABCDE - ABCD - ABCDEF", "3|5"},
    {"ABCD - ABEF - ABCD", ""},
    {"ABCD - ABC - ABCD", ""},
    {"ABCD - ABCE - ABEF - AGEF", ""},
};

TEST_EACH(three_separate_sittings_make_a_band, COUNT_OF(histories))
{
    given_bots(7);
    play(histories[_i].snapshots);
    expect_sql(histories[_i].bands, BANDS);
}

TEST(a_band_is_its_regulars_and_not_whoever_stood_in_on_the_first_evening)
{
    given_bots(7);
    play("ABCG ABCG ABCG - ABCD - ABCD");
    const char *members = listed("band list", "members");
    expect_in(members, "\"D\"");
    expect_not_in(members, "\"G\"");
    ck_assert_str_eq(listed("whois G", "bands"), "[]");
    ck_assert_str_ne(listed("whois D", "bands"), "[]");

    play("- ABED"); /* one away from the regulars, and two from the first evening */
    ck_assert_str_eq(listed("band list", "sittings,members"), format("4|%s", members));
}

TEST(a_band_goes_with_the_last_of_its_regulars)
{
    given_bots(5);
    play("ABCD - ABCD - ABCE -");
    must(db_exec(db, "DELETE FROM characters WHERE name IN ('A', 'B', 'C')"));
    pass_time(1);
    run_at(NOON + 2 * DAY);
    ck_assert_str_eq(listed("band list", "members"), "[\"D\"]");
    must(db_exec(db, "DELETE FROM characters WHERE name = 'D'"));
    pass_time(1);
    run_at(NOON + 4 * DAY);
    expect_sql("0|0|0", "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_lineup_keys),"
                        " (SELECT COUNT(*) FROM hearsay_attendance) FROM hearsay_lineups");
}

TEST(a_reused_group_id_means_nothing)
{
    given_bots(6);
    static const char *const parties[] = {"A,B", "C,D", "E,F"};
    for (size_t i = 0; i < COUNT_OF(parties); i++) {
        given_party(7, parties[i]);
        pass_time(1);
        play("-");
    }
    expect_sql("1\n1\n1", "SELECT sittings FROM hearsay_lineups");
}

TEST(friends_who_stay_grouped_while_offline_have_a_sitting_each_evening)
{
    given_bots(2);
    given_party(1, "A,B");
    for (int step = 0; step < 5; step++) {
        must(db_exec(db, "UPDATE characters SET online = ?", step % 2 == 0));
        pass_time(2);
    }
    expect_sql("3|2", BANDS);
}

TEST(a_band_has_a_name_and_a_history_from_its_first_sitting)
{
    given_bots(4);
    play("ABC");
    given(NOON + 11 * MINUTE, "kill", kill_json(bot("B"), creature(1, "Old Wolf", RANK_RARE, 9), HERE));
    given(NOON + 11 * MINUTE, "kill", kill_json(bot("D"), creature(2, "Not Theirs", RANK_RARE, 9), HERE));
    play("-");
    given(NOON + 21 * MINUTE, "kill", kill_json(bot("B"), creature(3, "Alone", RANK_RARE, 9), HERE));
    play("ABC - ABC");
    for (int i = 0; i < 3; i++)
        given(NOON + 51 * MINUTE, "death",
              death_json(bot(format("%c", 'A' + i)), creature(4, "Ogre", RANK_ELITE, 9), HERE));
    play("ABC");
    expect_sql(
        "B|NULL\nNULL|A",
        "SELECT d.name, o.name FROM hearsay_deeds LEFT JOIN hearsay_characters d ON d.persona = doer_persona"
        " LEFT JOIN hearsay_characters o ON o.persona = object_persona ORDER BY number");

    ck_assert_str_eq(listed("band list", "sittings,kills,wipes,first_seen,last_seen"),
                     "3|1|1|2030-01-01T12:09:55.000Z|2030-01-01T12:59:55.000Z");
    const char *name = listed("band list", "name");
    ck_assert_uint_ge(text_words(name), 3);
    ck_assert_str_eq(listed("whois c", "bands"), format("[\"%s\"]", name));
    const char *history =
        shell(format("hearsay band show %s", text_fold(&test_arena, name + strlen("The ")))).out;
    expect_in(history, "Old Wolf");
    expect_in(history, "Ogre");
    ck_assert(!strstr(history, "Not Theirs") && !strstr(history, "Alone"));

    play("- BD -");
    run_at(NOON + 4 * DAY);
    expect_sql(format("%s|1", name),
               "SELECT name, (SELECT COUNT(*) FROM hearsay_lineup_keys) FROM hearsay_lineups");
}

TEST(many_bands_at_once_all_get_different_names)
{
    must(db_exec(
        db,
        "INSERT INTO characters (guid, name, race, class) WITH RECURSIVE n (i) AS"
        " (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 601) SELECT i, CONCAT('Bot', i), 2, 1 FROM n"));
    for (int sitting = 0; sitting < 3; sitting++) {
        must(db_exec(db,
                     "INSERT INTO group_member (guid, memberGuid) SELECT guid DIV 2, guid FROM characters"));
        pass_time(1);
        play("-");
    }
    expect_sql("300", "SELECT COUNT(DISTINCT name) FROM hearsay_lineups");
}

static void given_ann(void)
{
    given_visit(NOON, "login", "Ann");
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class) VALUES (?, 'Ann', 2, 1)",
                 guid_of("Ann")));
}

TEST(a_guild_is_news_only_with_a_human_in_it)
{
    given_bots(24);
    given_ann();
    pass_time(1);
    for (int i = 0; i < 20; i++)
        given_guild(i + 1, format("Premade %d", i), NOON + 15 * MINUTE, format("%c", 'A' + i));
    given_guild(21, "Hers", NOON + 15 * MINUTE, "Ann,U");
    pass_time(2);
    expect_sql("Ann|Hers", "SELECT doer, object FROM hearsay_facts WHERE kind = 'guild'");
    expect_sql("21", "SELECT COUNT(DISTINCT guild_id) FROM hearsay_memberships");
}

TEST(a_newly_founded_guild_is_a_fact_once_and_an_old_one_is_none)
{
    set_setting("rumor.gossip_budget", "0");
    given_bots(5);
    given_ann();
    given_guild(1, "Old Guard", NOON - 100 * DAY, "A,B");
    pass_time(1);
    given_guild(2, "New Blood", NOON + 15 * MINUTE, "C,D,Ann");
    pass_time(2);
    expect_sql("guild|C|New Blood|3", "SELECT kind, doer, object, number FROM hearsay_facts");
    ck_assert_str_eq(believers(1), "C,D");
    expect_sql("1\n1\n2\n2\n2", "SELECT guild_id FROM hearsay_memberships ORDER BY 1");

    must(db_exec(db,
                 "UPDATE guild SET name = 'Same Id', createdate = createdate + 20 * 60 WHERE guildid = 2"));
    pass_time(1);
    expect_sql("New Blood\nSame Id", "SELECT object FROM hearsay_facts ORDER BY id");
}

TEST(an_old_guild_is_no_news_when_its_leader_turns_up_late)
{
    given_ann();
    given_guild(1, "Old Guard", NOON - 100 * DAY, "A,B,Ann");
    pass_time(1);
    given_bots(2);
    pass_time(2);
    expect_sql("1|0", "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_facts) FROM hearsay_guilds");
}

TEST(a_new_guild_is_news_although_no_census_has_found_its_leader)
{
    given_ann();
    pass_time(1);
    given_bots(1);
    given_guild(1, "New Blood", NOON + 15 * MINUTE, "A,Ann");
    const struct handler *const no_roster[] = {built_in("rumor"), built_in("band"), NULL};
    settings.handlers = no_roster;
    pass_time(1);
    settings.handlers = built_in_handlers();
    pass_time(1);
    expect_sql(
        "A|New Blood",
        "SELECT name, object FROM hearsay_facts LEFT JOIN hearsay_characters ON persona = doer_persona");
}
