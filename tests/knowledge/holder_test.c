/* Who holds a guid: what a stranger inherits, and what a changed character keeps. */
#include "tests/fixtures/typing.h"

enum { GUID = 7, WARRIOR = 1, MAGE = 8, ORC = 2, TROLL = 8, HUMAN = 1 };

#define LONG_AGO (NOON - 400 * DAY)
#define LATER (NOON + 2 * HOUR)
#define RARE creature(100, "Gor'mak", RANK_RARE, 20)

struct holder {
    const char *name;
    int race, class_id, level, account;
    int64_t born;
};

static const struct holder ann = {"Ann", ORC, WARRIOR, 60, 1, LONG_AGO};

static const char *json_of(struct holder who, bool is_bot)
{
    return format("{\"guid\":%d,\"name\":\"%s\",\"race\":%d,\"class\":%d,\"level\":%d,\"bot\":%s}", GUID,
                  who.name, who.race, who.class_id, who.level, is_bot ? "true" : "false");
}

/* With no account, the game's table does not have them. */
static void list(struct holder who)
{
    must(db_exec(db, "DELETE FROM characters WHERE guid = ?", (int)GUID));
    if (who.account)
        must(db_exec(db,
                     "INSERT INTO characters (guid, name, race, class, level, account, creation_date)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                     (int)GUID, who.name, who.race, who.class_id, who.level, who.account, db_time(who.born)));
}

static void types(int64_t at, const char *who, const char *text)
{
    given(at, "command", format("{\"who\":%s,\"text\":\"%s\",\"gm\":false}", who, text));
}

static void logs_in(int64_t at, const char *who)
{
    given(at, "login", format("{\"who\":%s,\"place\":%s}", who, HERE));
}

/* A whisper, a grudge, a wipe, a bounty with its mail, and quiet. */
static void given_a_life(const char *who)
{
    logs_in(NOON, who);
    types(NOON, who, "quiet on");
    given(
        NOON, "chat",
        format("{\"who\":%s,\"channel\":\"whisper\",\"text\":\"I hate marmalade\",\"to\":[%s],\"place\":%s}",
               who, bot("Grub"), HERE));
    given(NOON, "kill", kill_json(bot("Grub"), RARE, HERE));
    given(NOON, "kill", kill_json(who, RARE, HERE));
    const char *const victims[] = {who, bot("Grub"), bot("Moo")};
    for (size_t i = 0; i < COUNT_OF(victims); i++)
        given(NOON + SECOND, "death", death_json(victims[i], bot("Skarn"), HERE));
}

static const char *history_of(struct holder who)
{
    uint64_t p = persona_of(&(struct character){.guid = GUID, .race = who.race, .class_id = who.class_id});
    return query_text(db,
                      "SELECT EXISTS (SELECT 1 FROM hearsay_memories WHERE human = ?),"
                      " EXISTS (SELECT 1 FROM hearsay_facts WHERE ? IN (doer_persona, object_persona)),"
                      " EXISTS (SELECT 1 FROM hearsay_grudges WHERE victim = ?),"
                      " EXISTS (SELECT 1 FROM hearsay_relations WHERE holder = ?),"
                      " EXISTS (SELECT 1 FROM hearsay_deaths WHERE persona = ?),"
                      " EXISTS (SELECT 1 FROM hearsay_hunters WHERE persona = ?),"
                      " EXISTS (SELECT 1 FROM hearsay_players WHERE persona = ? AND quiet),"
                      " EXISTS (SELECT 1 FROM hearsay_commands WHERE kind = 'mail' AND state = 'pending')",
                      p, p, p, p, p, p, p);
}

#define ALL_OF_IT "1|1|1|1|1|1|1|1"
#define NONE_OF_IT "0|0|0|0|0|0|0|0"

static const struct {
    struct holder next;
    const char *history;
} successions[] = {
    {{"Bob", ORC, WARRIOR, 1, 2, LATER}, NONE_OF_IT},
    {{"Bob", ORC, WARRIOR, 1, 2, LONG_AGO}, NONE_OF_IT},
    {{"Bob", ORC, WARRIOR, 1, 0, 0}, NONE_OF_IT},
    {{"Bob", ORC, WARRIOR, 80, 1, LATER}, NONE_OF_IT},
    {{"Ann", ORC, WARRIOR, 1, 1, LATER}, NONE_OF_IT},
    {{"Ann", ORC, MAGE, 60, 1, LATER}, NONE_OF_IT},
    {{"Bob", TROLL, WARRIOR, 1, 1, LATER}, NONE_OF_IT},
    {{"Anna", ORC, WARRIOR, 60, 1, LONG_AGO}, ALL_OF_IT},
    {{"Ann", TROLL, WARRIOR, 60, 1, LONG_AGO}, ALL_OF_IT},
    {{"Ann", TROLL, WARRIOR, 61, 0, 0}, ALL_OF_IT},
    {{"Anna", HUMAN, WARRIOR, 60, 1, LONG_AGO}, ALL_OF_IT},
    {{"Anna", HUMAN, WARRIOR, 59, 2, LONG_AGO}, ALL_OF_IT},
    {{"Ann", ORC, WARRIOR, 60, 2, LONG_AGO}, ALL_OF_IT},            /* moved to another account */
    {{"Ann", ORC, WARRIOR, 1, 1, LONG_AGO}, ALL_OF_IT},             /* set back by a GM */
    {{"Ann", ORC, WARRIOR, 60, 1, LONG_AGO + 2 * HOUR}, ALL_OF_IT}, /* restored under another time zone */
};

enum { AT_LOGIN, IN_ONE_BACKLOG, BY_CENSUS, WAYS };

TEST_EACH(a_stranger_inherits_nothing_and_a_changed_character_loses_nothing, WAYS *COUNT_OF(successions))
{
    needs_handler("bounty");
    struct holder next = successions[_i / WAYS].next;
    list(ann);
    logs_in(NOON - HOUR, json_of(ann, false));
    run_at(NOON - HOUR);
    given_a_life(json_of(ann, false));
    if (_i % WAYS != IN_ONE_BACKLOG) {
        run_at(NOON + MINUTE);
        ck_assert_str_eq(history_of(ann), ALL_OF_IT);
    }

    list(next);
    if (_i % WAYS != BY_CENSUS || !next.account)
        logs_in(LATER + MINUTE, json_of(next, false));
    run_at(LATER + MINUTE);
    ck_assert_str_eq(history_of(next), successions[_i / WAYS].history);

    bool is_ann = text_equal(successions[_i / WAYS].history, ALL_OF_IT);
    ck_assert_str_eq(listed("bounty hunters", "name,bounties"), format("%s|1", is_ann ? next.name : "Ann"));
    ck_assert_str_eq(listed("incident list", "victims"), "[\"Ann\",\"Grub\",\"Moo\"]");
    types(LATER + MINUTE, json_of(next, false), "wipe");
    drain_feed();
    const char *answer = query_text(db, "SELECT text FROM hearsay_commands ORDER BY id DESC LIMIT 1");
    ck_assert_int_eq(strstr(answer, "Skarn") != NULL, is_ann);
}

TEST(a_character_that_is_restored_under_a_new_name_keeps_its_history)
{
    needs_handler("bounty");
    list(ann);
    given_a_life(json_of(ann, false));
    run_at(NOON + MINUTE);
    must(db_exec(db, "UPDATE characters SET name = ''"));
    run_at(NOON + HOUR);
    expect_sql("Ann", "SELECT name FROM hearsay_departed");
    must(db_exec(db, "UPDATE characters SET name = 'Anna'"));
    run_at(LATER);
    run_at(LATER + 2 * DAY);
    ck_assert_str_eq(history_of(ann), ALL_OF_IT);
}

TEST_EACH(a_bots_guid_starts_with_no_bounties, 2)
{
    needs_handler("bounty");
    struct holder old = {"Old", ORC, WARRIOR, 60, 5, LONG_AGO},
                  new = {"New", ORC, _i ? MAGE : WARRIOR, 60, 5, LATER};
    list(old);
    for (int i = 0; i < 4; i++)
        given(NOON, "kill",
              kill_json(json_of(old, true), creature(100 + (uint32_t)i / 2, "Rare", RANK_RARE, 20), HERE));
    run_at(NOON);
    list(new);
    for (int i = 0; i < 2; i++)
        given(LATER, "kill", kill_json(json_of(new, true), RARE, HERE));
    run_at(LATER);
    ck_assert_str_eq(listed("bounty hunters", "name,bounties"), "Old|2\nNew|1");
}

TEST(mail_names_the_creation_date_of_its_receiver)
{
    needs_handler("bounty");
    list(ann);
    given_a_life(json_of(ann, false));
    drain_feed();
    expect_sql(format("%ld", (long)(LONG_AGO / SECOND)),
               "SELECT target_born FROM hearsay_commands WHERE kind = 'mail'");
}

/* An alt that was last seen as a bot; and a holder whose papers an older version never asked for. */
TEST_EACH(a_faction_change_loses_nothing_of_one_who_is_little_known, 2)
{
    needs_handler("bounty");
    list(ann);
    given_a_life(json_of(ann, false));
    run_at(NOON + MINUTE);
    must(db_exec(db, _i ? "UPDATE hearsay_characters SET bot = TRUE, account = 0, born = 0"
                        : "UPDATE hearsay_characters SET bot = TRUE"));
    struct holder anna = {"Anna", HUMAN, WARRIOR, 60, 1, LONG_AGO};
    list(anna);
    run_at(LATER);
    ck_assert_str_eq(history_of(anna), ALL_OF_IT);
}

TEST(a_band_goes_on_when_a_member_changes_race)
{
    given_bots(3);
    must(db_exec(db, "UPDATE characters SET account = 1, creation_date = ?", db_time(LONG_AGO)));
    for (int sitting = 0; sitting < 2 * settings.band_sittings; sitting++) {
        if (sitting == settings.band_sittings)
            must(db_exec(db, "UPDATE characters SET race = ? WHERE name = 'A'", (int)TROLL));
        pass_time(1);
        given_party(1, "A,B,C");
        pass_time(1);
        must(db_exec(db, "DELETE FROM group_member"));
    }
    expect_sql(format("%d", 2 * (int)settings.band_sittings), "SELECT sittings FROM hearsay_lineups");
}
