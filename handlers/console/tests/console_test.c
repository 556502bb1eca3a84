#include "knowledge/people/identity.h"
#include "pipeline/command.h"
#include "tests/fixtures/evening.h"
#include "tests/fixtures/typing.h"

#define QUIET "SELECT quiet FROM hearsay_players"

static void given_rare(int64_t at, uint32_t entry, const char *name, int level)
{
    given(at, "kill", kill_json(bot("Grub"), creature(entry, name, RANK_RARE, level), HERE));
}

static const struct {
    const char *line, *answer;
} lines[] = {
    {".hs bounties", "No bounties"},
    {"!HS  Bounties ", "No bounties"},
    {"hs bounties", "No bounties"},
    {"bounties", "No bounties"},
    {".hs grudges", "o grudges"},
    {".hs wipe", "o wipes"},
    {".hs rumors", "No rumors"},
    {".hs who", ".hs who NAME"},
    {".hs who Zorblax'; --|", "obody by that name"},
    {"", ".hs forget"},
    {".hs", ".hs forget"},
    {".hs help", ".hs forget"},
    {".hs dance", ".hs forget"},
    {".hs bounty", "Did you mean .hs bounties?"},
    {".hs rumours", "Did you mean .hs rumors?"},
    {".hs wpie", "Did you mean .hs wipe?"},
    {".hs f", "Did you mean .hs forget?"},
    {".hs quiet please", "on or off"},
};

TEST_EACH(every_line_gets_one_notice, COUNT_OF(lines))
{
    needs_handler("bounty");
    expect_in(typed(lines[_i].line), lines[_i].answer);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands");
}

TEST(a_mechanic_that_is_off_says_so)
{
    needs_handler("bounty");
    const char *const verbs[][2] = {
        {"bounty", "bounties"}, {"grudge", "grudges"}, {"wipe", "wipe"}, {"rumor", "rumors"}};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        set_setting(format("%s.enabled", verbs[i][0]), "off");
        expect_in(typed(verbs[i][1]), "turned off");
    }
}

TEST(bounties_that_suit_the_level_come_first)
{
    needs_handler("bounty");
    const int levels[] = {80, 3, 18, 23, 30, 60, 70};
    for (uint32_t i = 0; i < COUNT_OF(levels); i++)
        given_rare(NOON - HOUR, i + 1, format("Beast%d", levels[i]), levels[i]);
    ck_assert_str_eq(strchr(typed("bounties"), '\n'),
                     "\n- Beast23 (level 23), Fen Hollow: 79s 35c\n- Beast18 (level 18), Fen Hollow: 48s 60c"
                     "\n- Beast30 (level 30), Fen Hollow: 1g 35s\n- Beast3 (level 3), Fen Hollow: 1s 35c"
                     "\n- Beast60 (level 60), Fen Hollow: 5g 40s\n...and 2 more.");
}

TEST(grudges_are_mine_in_both_directions)
{
    given(NOON - 3 * HOUR, "death", death_json(player("Ann"), bot("Grub"), HERE));
    given(NOON - 2 * HOUR, "death", death_json(player("Ann"), bot("Grub"), HERE));
    given(NOON - HOUR, "death", death_json(bot("Moo"), player("Ann"), HERE));
    given(NOON - HOUR, "death", death_json(player("Bob"), bot("Zed"), HERE));
    ck_assert_str_eq(
        strchr(typed("grudges"), '\n'),
        "\n- Grub is your Menace: 2 kills, the last 2 hours ago\n- You are Moo's Rival: 1 kill, the last 1 hour ago");
}

TEST(who_gives_traits_band_and_feeling_but_no_secret)
{
    given_bot("Grub");
    plant("Grub", "the key is under the mat", true);
    given(NOON - HOUR, "death", death_json(bot("Grub"), player("Ann"), HERE));
    given_visit(NOON - HOUR, "login", "Bob");
    struct character grub = somebody("Grub");
    must(db_exec(
        db,
        "INSERT INTO hearsay_lineups (id, name, sittings, last_snapshot, was_playing, first_seen, last_seen)"
        " VALUES (1, 'The Damp Geese', 3, 1, 1, NOW(), NOW())"));
    must(db_exec(db, "INSERT INTO hearsay_attendance VALUES (1, ?, 3, 3)", persona_of(&grub)));

    const char *answer = typed(".hs who gRUB");
    const char *const parts[] = {"level 20 orc warrior",
                                 identity_of(&grub).traits[ARCHETYPE]->label,
                                 identity_of(&grub).traits[HABIT]->label,
                                 "The Damp Geese",
                                 "Grub dislikes you",
                                 "You are Grub's Rival"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_in(answer, parts[i]);
    expect_not_in(answer, "under the mat");
    answer = typed(".hs who bob");
    expect_in(answer, "real person");
    ck_assert_uint_eq(lines_in(answer), 1);
}

static void given_wipe(int64_t at, const char *killer, const char *last)
{
    const char *const victims[] = {bot("Grub"), bot("Moo"), player(last)};
    for (int i = 0; i < 3; i++)
        given(at + 4 * SECOND * i, "death", death_json(victims[i], creature(7, killer, RANK_BOSS, 30), HERE));
}

TEST(wipe_is_my_latest)
{
    given_wipe(NOON - 5 * HOUR, "Old Foe", "Ann");
    given_wipe(NOON - 150 * MINUTE, "New Foe", "Ann");
    given_wipe(NOON - HOUR, "Other Foe", "Bob");
    const char *answer = typed("wipe");
    const char *const parts[] = {"umber 2", "2 hours ago", "Fen Hollow",
                                 "New Foe", "8 seconds",   "Grub, Moo, Ann."};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_in(answer, parts[i]);
}

TEST(rumors_leave_out_secrets_whispers_and_what_is_too_doubtful)
{
    given_bots(2);
    plant("A", "the miller waters the flour", false);
    tell("A", "B");
    plant("A", "the key is under the mat", true);
    uint64_t doubtful = plant("B", "the moon is a cheese", false);
    must(db_exec(db, "UPDATE hearsay_beliefs SET confidence = 0.01 WHERE fact_id = ?", doubtful));
    given_chat(NOON, "Ann", "whisper", "my cat is afraid of geese", "A");
    ck_assert_str_eq(strchr(typed("rumors"), '\n'), "\n- They say: the miller waters the flour");
}

TEST(a_feud_is_one_rumor_and_five_are_told)
{
    for (int kill = 0; kill < 4; kill++)
        given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
    ck_assert_uint_eq(lines_in(typed("rumors")), 1 + 1);
    for (uint32_t entry = 1; entry <= 8; entry++)
        given_rare(NOON, entry, format("Beast%u", entry), 20);
    ck_assert_uint_eq(lines_in(typed("rumors")), 1 + 5);
}

TEST(a_notice_is_cut_to_twenty_lines_of_chat)
{
    struct text text = {.arena = &test_arena};
    for (int i = 0; i < 25 * 200; i++)
        text_add(&text, i % 200 == 199 ? "\n" : "ж");
    struct command notice = {.kind = COMMAND_NOTICE, .text = text_string(&text), .expires_at = NOON};
    must(commands_store(db, &test_arena, (command_list){&notice, 1, 1}, NOON));
    expect_sql(format("%d", 10 * 199 * 2 + 19), "SELECT LENGTH(text) FROM hearsay_commands");
}

TEST(the_limit_is_mentioned_once_and_spares_quiet_forget_and_other_players)
{
    set_setting("console.lines", "3");
    for (int i = 0; i < 3; i++)
        expect_in(typed("wipe"), "o wipes");
    set_clock(NOON + 10 * SECOND);
    expect_in(typed("wipe"), "20 seconds");
    ck_assert_str_eq(typed("wipe"), "");
    ck_assert_str_eq(typed("nonsense"), "");
    expect_in(typed("quiet"), "Quiet is on");
    expect_in(typed("forget"), "Forgotten");
    uint64_t other = given_command(NOON + 10 * SECOND, "Bob", "wipe", false);
    set_clock(NOON + 30 * SECOND);
    expect_in(typed("wipe"), "o wipes");
    expect_in(reply_to(other), "o wipes");
}

TEST(after_an_outage_nothing_is_answered_but_quiet_and_forget_are_done)
{
    given_chat(NOON - HOUR, "Ann", "whisper", "my cat is afraid of geese", "Grub");
    const char *const verbs[] = {"bounties", "quiet", "forget", "test"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        given_command(NOON - HOUR, "Ann", verbs[i], true);
    drain_feed();
    expect_sql("0|0", "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_memories) FROM hearsay_commands");
    expect_sql("1", QUIET);
}

TEST(quiet_stops_chiming_in_but_not_answers)
{
    needs_handler("bounty");
    set_setting("chat.party_gap", "0");
    set_setting("chat.follow_up", "0");
    uint64_t before = given_chat(NOON - 9, "Ann", "party", "ding!", "Grub");
    given_command(NOON - 8, "Ann", ".hs quiet", false);
    uint64_t during = given_chat(NOON - 7, "Ann", "party", "ding!", "Grub");
    uint64_t question = given_chat(NOON - 6, "Ann", "party", "any bounties?", "Grub");
    uint64_t whispered = given_chat(NOON - 5, "Ann", "whisper", "nice weather for it", "Grub");
    expect_in(typed("quiet ON"), "Quiet is on");
    expect_in(typed("quiet"), "Quiet is off");
    expect_in(typed("quiet off"), "Quiet is off");
    uint64_t after = given_chat(NOON, "Ann", "party", "ding!", "Grub");
    drain_feed();
    ck_assert_str_eq(reply_to(during), "");
    ck_assert(*reply_to(before) && *reply_to(question) && *reply_to(whispered) && *reply_to(after));
}

TEST(status_and_test_are_for_gms)
{
    needs_handler("bounty");
    given_presence(NOON, "Ann", bots_json("Grub"));
    const char *const tries[] = {"status", "test", "statu", ""};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        const char *answer = typed(tries[i]);
        expect_in(answer, ".hs bounties");
        expect_not_in(answer, "status");
        expect_not_in(answer, ".hs test");
    }
    expect_sql("4", "SELECT COUNT(*) FROM hearsay_commands");
    expect_in(typed_as_gm(""), ".hs test");

    given(NOON, "kill", "broken");
    drain_feed();
    const char *status = typed_as_gm("status");
    expect_in(status, "0 waiting, 1 failed");
    expect_in(status, "no heartbeat");
    expect_in(status, "Model: none");
}

TEST(test_makes_the_closest_bot_speak_or_says_why_none_can)
{
    expect_in(typed_as_gm("test"), "has not reported");
    given_presence(NOON, "Ann", "");
    expect_in(typed_as_gm("test"), "No living bot");
    given_presence(NOON, "Ann", bots_json("Grub,Moo"));
    typed("quiet");
    expect_in(typed_as_gm("test"), "Grub");
    expect_in(typed_as_gm("test"), "Grub");
    given(NOON, "command",
          format("{\"who\":%s,\"text\":\"test\",\"gm\":true,\"near\":[%s]}", player("Ann"), bot("Zed")));
    set_clock(NOON + 11 * SECOND);
    expect_in(typed_as_gm("test"), "has not reported");
    expect_sql(format("%u\n%u\n%u", guid_of("Grub"), guid_of("Grub"), guid_of("Zed")),
               "SELECT speaker_guid FROM hearsay_commands WHERE kind = 'say' ORDER BY id");
}

/* Commands, logins and chat among kills and deaths that change their answers. */
static const char *outcome_in_batches_of(const char *size)
{
    static const char *const verbs[] = {"bounties",  "grudges",   "wipe",  "rumors", "who Grub",
                                        "quiet off", "quiet off", "quiet", "forget", "eh"};
    empty_tables();
    set_setting("feed.batch_size", size);
    set_setting("feed.speech_expiry", "1h");
    set_setting("greeting.absence", "5s");
    set_setting("console.lines", "4");
    uint64_t seed = 6;
    for (int64_t at = NOON - 10 * MINUTE; at < NOON - 5 * MINUTE; at += SECOND * random_below(&seed, 3)) {
        const char *who = random_below(&seed, 3) ? "Ann" : "Bob";
        uint32_t roll = random_below(&seed, 10), entry = 1 + random_below(&seed, 30);
        if (roll < 3)
            given_command(at, who, verbs[random_below(&seed, COUNT_OF(verbs))], false);
        else if (roll < 5)
            given_visit(at, roll == 3 ? "login" : "logout", who);
        else if (roll < 6)
            given_chat(at, who, "party", "what a day", "Grub");
        else if (roll < 8)
            given_rare(at, entry, format("Beast%u", entry), 20);
        else
            given(at, "death",
                  entry % 2 ? death_json(player(who), bot("Grub"), HERE)
                            : death_json(bot("Grub"), player(who), HERE));
    }
    drain_feed();
    expect_sql(
        "1",
        "SELECT COUNT(*) > 1 FROM hearsay_commands WHERE subject = 'greeting' AND LOCATE(CHAR(10), text)");
    return format(
        "%s\n%s\n%s", everything_handled(),
        query_text(db, "SELECT event_id, text FROM hearsay_commands ORDER BY id"),
        query_text(db, "SELECT holder, human, text FROM hearsay_memories ORDER BY event_id, holder, human"));
}

TEST(the_answers_do_not_depend_on_where_batches_are_cut)
{
    const char *one_by_one = outcome_in_batches_of("1");
    ck_assert_str_eq(outcome_in_batches_of("7"), one_by_one);
    ck_assert_str_eq(outcome_in_batches_of("500"), one_by_one);
}

static int64_t statements_to_drain(const struct handler *const *handlers)
{
    empty_tables();
    given_an_evening(1, NOON - MINUTE, 40);
    given_chat(NOON, "Ann", "party", "what a day", "Grub");
    settings.handlers = handlers;
    const char *const count = "SHOW SESSION STATUS LIKE 'Questions'";
    int64_t before = strtoll(strchr(query_text(feed.db, count), '|') + 1, NULL, 10);
    drain_feed();
    return strtoll(strchr(query_text(feed.db, count), '|') + 1, NULL, 10) - before;
}

TEST(other_batches_cost_no_more_statements)
{
    LIST_OF(const struct handler *) others = {0};
    for (const struct handler *const *handler = built_in_handlers(); *handler; handler++)
        if (*handler != built_in("console") && *handler != built_in("greeting"))
            LIST_ADD(&test_arena, others, *handler);
    LIST_ADD(&test_arena, others, NULL);
    ck_assert_int_eq(statements_to_drain(built_in_handlers()), statements_to_drain(others.items));
}
