#include "handlers/rumor/belief.h"
#include "knowledge/people/discretion.h"
#include "tests/fixtures/society.h"

static void given_chat(const char *who, const char *channel, const char *text, const char *to)
{
    given(NOON, "chat",
          format("{\"who\":%s,\"channel\":\"%s\",\"text\":\"%s\",\"to\":[%s],\"place\":%s}", who, channel,
                 text, to, HERE));
}

static void expect_no_secret_in(const char *arguments)
{
    struct outcome outcome = shell(format("hearsay --json %s", arguments));
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_msg(!strstr(outcome.out, "SECRET"), "%s gave it away", arguments);
}

TEST(a_whisper_goes_back_to_its_whisperer_alone_and_is_no_news_to_them)
{
    given_bots(2);
    given_chat(human("Ann"), "whisper", "SECRET crush", bot("A"));
    given_chat(human("Bob"), "say", "hello", bot("A"));
    drain_feed();
    ck_assert_str_eq(listed("beliefs A", "text,secret,told_by"), "Ann whispered: SECRET crush|true|Ann");
    ck_assert_str_eq(listed("beliefs A --to Ann", "fact"), "1");
    ck_assert_str_eq(listed("beliefs A --to Bob", "fact"), "");
    ck_assert_int_eq(tell("A", "Ann") + tell("A", "Bob") + tell("A", "B"), 0);
    expect_in(shell("hearsay rumor trace 1").out,
              "(secret): Ann whispered: SECRET crush\n└─ A, first hand\n");

    belief_list held;
    uint64_t speaker = persona_of(&(struct character[]){somebody("A")}[0]);
    must(beliefs_of(db, &test_arena, (id_list){&speaker, 1, 1}, &held));
    ck_assert_uint_eq(held.count, 1);
    ck_assert_uint_eq(may_say(&test_arena, &settings, held, speaker, (struct company){0}).beliefs.count, 0);

    /* Not to whoever has the whisperer's guid next. */
    given_chat(character_json(guid_of("Ann"), "Heir", 3, false), "say", "hello", bot("A"));
    drain_feed();
    ck_assert_str_eq(listed("beliefs A --to Heir", "fact"), "");
}

TEST_EACH(no_secret_gets_out_by_gossip_party_guild_band_reused_guid_or_asking, 3)
{
    enum { BOTS = 8 };
    uint64_t seed = (uint64_t)_i;
    set_setting("rumor.seed", format("%d", _i));
    given_bots(BOTS);
    given_guild(1, "Gossips", 0, "A,B,C,D,E,F,G,H");
    given_chat(human("Ann"), "whisper", "SECRET whisper", bot("A"));
    drain_feed();
    uint64_t secret = plant("A", "SECRET plant", true), open = plant("A", "common knowledge", false);

    for (int round = 0; round < 12; round++) {
        must(db_exec(db, "DELETE FROM group_member"));
        if (round % 2)
            given_party(round, "A,B,C,D");
        const char *one = format("%c", 'A' + random_below(&seed, BOTS));
        given(NOON, "kill",
              kill_json(bot("A"), creature(1 + random_below(&seed, 5), "Wolf", RANK_RARE, 9), HERE));
        given_chat(human("Bob"), round % 2 ? "party" : "whisper", "what did ann tell you?",
                   bot(round % 3 ? "A" : one));
        pass_time(1);
        tell("A", one);
        tell(one, "Bob");
        tell("A", "Bob");
    }
    ck_assert_str_eq(believers(open), "A,B,Bob,C,D,E,F,G,H");
    ck_assert_str_eq(believers(secret), "A");
    ck_assert_str_eq(believers(1), "A");
    expect_sql(
        "0",
        "SELECT COUNT(*) FROM hearsay_beliefs JOIN hearsay_facts ON id = fact_id WHERE secret AND hops > 0");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE text LIKE '%SECRET%'");
    expect_no_secret_in(format("band show %s", listed("band list", "id")));
    expect_no_secret_in("beliefs A --to Bob");
    expect_no_secret_in("beliefs Bob");
    expect_no_secret_in("beliefs B --to Ann");

    must(db_exec(db, "UPDATE characters SET name = 'Heir', class = 4 WHERE name = 'A'"));
    expect_no_secret_in("beliefs Heir"); /* even before the census has noticed */
    tell("Heir", "B");
    pass_time(3);
    expect_no_secret_in("beliefs Heir --to Ann");
    expect_no_secret_in("beliefs B");
    ck_assert_str_eq(believers(secret), "");
}

/* Ann whispers to A, and they and B wipe together. */
static void given_a_confidence(void)
{
    given_bots(2);
    given_bot("Ann");
    must(db_exec(db, "UPDATE characters SET race = 1 WHERE name = 'Ann'"));
    given_chat(human("Ann"), "whisper", "SECRET crush", bot("A"));
    given(NOON, "death", death_json(bot("A"), human("Ann"), HERE));
    given(NOON, "death", death_json(bot("B"), "null", HERE));
    given(NOON, "death", death_json(human("Ann"), bot("A"), HERE));
    set_setting("rumor.gossip_budget", "0");
    pass_time(1);
}

static void rename_character(const char *name, const char *to)
{
    must(db_exec(db, "UPDATE characters SET name = ? WHERE guid = ?", to, guid_of(name)));
}

enum { BY_CENSUS, BY_EVENT, BY_COMMAND, BY_OVERRIDE, WAYS };

TEST_EACH(a_deleted_characters_twin_with_another_name_inherits_nothing, 2 * WAYS)
{
    const char *name = _i < WAYS ? "Ann" : "A",
               *heir = character_json(guid_of(name), "Heir", _i < WAYS ? 1 : 2, true);
    const char *asking = _i < WAYS ? "beliefs A --to Heir" : "beliefs Heir";
    given_a_confidence();
    uint64_t persona = persona_of(&(struct character[]){somebody(name)}[0]);
    rename_character(name, "");
    pass_time(1);
    given_chat(_i < WAYS ? human(name) : bot(name), "say", "old news", ""); /* brings nobody back */
    drain_feed();
    rename_character(name, "Heir");
    expect_no_secret_in(asking); /* before anything has noticed */
    ck_assert_str_eq(listed("relations Heir", "name"), "");

    if (_i % WAYS == BY_EVENT) {
        given(NOON + 21 * MINUTE, "login", format("{\"who\":%s,\"place\":%s}", heir, HERE));
        drain_feed();
    } else if (_i % WAYS == BY_COMMAND) {
        tell("Heir", "Heir");
    } else {
        if (_i % WAYS == BY_OVERRIDE)
            listed("identity set Heir voice dry", "name");
        expect_no_secret_in(asking);
        pass_time(1);
    }
    expect_no_secret_in(asking);
    expect_sql(_i < WAYS ? "0" : "1", "SELECT COUNT(*) FROM hearsay_facts WHERE secret");
    expect_sql(
        "0|0|0|0",
        "SELECT (SELECT COUNT(*) FROM hearsay_beliefs WHERE fact_id = 1 OR holder = ?),"
        " (SELECT COUNT(*) FROM hearsay_grudges), (SELECT COUNT(*) FROM hearsay_relations WHERE ? IN (holder, other)),"
        " (SELECT COUNT(*) FROM hearsay_wipe_reports WHERE persona = ?)",
        persona, persona, persona);

    uint64_t their_own = plant("Heir", "a fresh start", true);
    run_at(NOON + 2 * DAY);
    ck_assert_str_eq(believers(their_own), "Heir");
}

TEST(a_whisper_goes_with_its_whisperer)
{
    given_a_confidence();
    rename_character("Ann", "");
    pass_time(1);
    run_at(NOON + 2 * DAY);
    rename_character("Ann", "Heir");
    expect_no_secret_in("beliefs A --to Heir");
    expect_no_secret_in("rumor list --all");
}

TEST_EACH(a_renamed_character_keeps_their_history_also_after_being_restored, 2)
{
    given_a_confidence();
    if (_i) {
        rename_character("Ann", "");
        pass_time(1);
        rename_character("Ann", "Ann");
        expect_in(listed("beliefs A --to Ann", "text"), "SECRET");
        pass_time(1);
    }
    rename_character("Ann", "Anne");
    run_at(NOON + 2 * DAY);
    expect_in(listed("beliefs A --to Anne", "text"), "SECRET");
    ck_assert_str_eq(listed("grudge list", "killer"), "A\nAnne");
}
