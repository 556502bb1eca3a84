#include "tests/fixtures/typing.h"

static const char *greeting_at(int64_t at)
{
    uint64_t login = given_visit(at, "login", "Ann");
    set_clock(at);
    drain_feed();
    expect_sql(
        "0",
        "SELECT COUNT(*) > 1 OR COUNT(IF(kind = 'notice', NULL, 1)) FROM hearsay_commands WHERE event_id = ?",
        login);
    return reply_to(login);
}

static void given_rare(int64_t at, const char *killer, uint32_t entry, const char *name)
{
    given(at, "kill", kill_json(killer, creature(entry, name, RANK_RARE, 20), HERE));
}

static void given_a_busy_absence(int64_t length)
{
    given_visit(NOON - length, "logout", "Ann");
    given_rare(NOON - MINUTE, bot("Moo"), 2, "Fresh Toad");
}

TEST(the_first_login_is_welcomed_and_the_next_is_not)
{
    const char *welcome = greeting_at(NOON);
    expect_in(welcome, ".hs");
    ck_assert_uint_eq(lines_in(welcome), 1);
    ck_assert_str_eq(greeting_at(NOON + DAY), "");
}

TEST(it_tells_what_happened_since_the_logout_and_only_that)
{
    needs_handler("bounty");
    given_rare(NOON - 5 * HOUR, player("Ann"), 1, "Old Boar");
    given_rare(NOON - 5 * HOUR, bot("Zed"), 3, "Stale Wolf");
    given(NOON - 4 * HOUR, "death", death_json(player("Ann"), bot("Grub"), HERE));
    given_a_busy_absence(3 * HOUR);
    given_rare(NOON - 2 * HOUR, bot("Kip"), 1, "Old Boar");
    given(NOON - HOUR, "death", death_json(bot("Victim"), bot("Grub"), HERE));
    uint64_t login = given_visit(NOON, "login", "Ann");
    given_rare(NOON, bot("Late"), 2, "Fresh Toad");
    drain_feed();

    const char *greeting = reply_to(login);
    const char *const parts[] = {"3 hours", "Old Boar", "Kip",        "Rival",
                                 "Grub",    "Victim",   "Fresh Toad", "60s"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_in(greeting, parts[i]);
    expect_not_in(greeting, "Stale Wolf");
    expect_not_in(greeting, "Late");
    ck_assert_uint_eq(lines_in(greeting), 4);
}

TEST(new_guilds_and_bands_and_wipes_are_news)
{
    given_visit(NOON - HOUR, "logout", "Ann");
    given_bots(3);
    given_visit(NOON - HOUR, "login", "Bob");
    given_guild(1, "Soup Kitchen", NOON - MINUTE, "Bob,A,B");
    for (int name = 'A'; name <= 'C'; name++)
        given(NOON - 10 * MINUTE, "death",
              death_json(bot(format("%c", name)), creature(9, "Big Newt", RANK_BOSS, 30), HERE));
    must(db_exec(
        db,
        "INSERT INTO hearsay_lineups (id, name, sittings, last_snapshot, was_playing, first_seen, last_seen)"
        " VALUES (1, 'The Damp Geese', 3, 1, 1, NOW(), NOW())"));
    run_at(NOON);
    const char *greeting = greeting_at(NOON + MINUTE);
    expect_in(greeting, "Soup Kitchen");
    expect_in(greeting, "The Damp Geese");
    expect_in(greeting, "Big Newt");
}

TEST(secrets_and_planted_stories_are_no_news)
{
    given_bot("Grub");
    given_visit(NOON - HOUR, "logout", "Ann");
    given_chat(NOON - MINUTE, "Bob", "whisper", "my cat is afraid of geese", "Grub");
    plant("Grub", "the key is under the mat", true);
    plant("Grub", "the moon is a cheese", false);
    ck_assert_str_eq(greeting_at(NOON + MINUTE), "");
}

enum { DUE, BRIEF, QUIET, OFF, CRASHED, STALE, CASES };

TEST_EACH(some_logins_get_no_greeting, CASES)
{
    given_a_busy_absence(_i == BRIEF ? 30 * MINUTE - 1 : 30 * MINUTE);
    if (_i == QUIET)
        given_command(NOON - HOUR, "Ann", "quiet", false);
    if (_i == OFF)
        set_setting("greeting.enabled", "off");
    if (_i == CRASHED)
        given_visit(NOON - 20 * MINUTE, "login", "Ann");
    uint64_t login = given_visit(NOON, "login", "Ann");
    set_clock(_i == STALE ? NOON + MINUTE : NOON);
    drain_feed();
    ck_assert_uint_eq(lines_in(reply_to(login)), _i == DUE ? 2 : 0);
}

TEST(a_newcomer_with_an_old_guid_inherits_nothing)
{
    typed("quiet");
    uint64_t login =
        given(NOON + SECOND, "login",
              format("{\"who\":%s,\"place\":%s}", character_json(guid_of("Ann"), "Heir", 5, false), HERE));
    drain_feed();
    expect_in(reply_to(login), "Heir");
}
