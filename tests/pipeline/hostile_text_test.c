#include "sidecar/cli/help.h"
#include "tests/fixtures/talk.h"
#include "tests/fixtures/town.h"

/* ESC, CR, DEL, CSI, a right-to-left override, an isolate and a line separator. */
#define POISON "\033\r\177\xc2\x9b\xe2\x80\xae\xe2\x81\xa7\xe2\x80\xa8"
#define EVIL "Ev" POISON "il"

static void expect_harmless(const char *command, const char *output)
{
    static const char poison[] = POISON;
    for (const char *cursor = poison, *start = poison; *cursor; start = cursor) {
        text_next_character(&cursor);
        ck_assert_msg(!memmem(output, strlen(output), start, (size_t)(cursor - start)),
                      "`%s` lets byte %d of the poison through: %s", command, (int)(start - poison), output);
    }
}

static void given_a_hostile_evening(void)
{
    given_bots(3);
    for (int sitting = 1; sitting <= 3; sitting++) {
        given_party(sitting, "A,B,C");
        pass_time(1);
        must(db_exec(db, "DELETE FROM group_member"));
        pass_time(1);
    }
    plant("B", "The ale is watered", false);
    tell("B", "A");

    const int64_t at = NOON + 2 * HOUR;
    const char *monster = creature(7, EVIL, 4, 20);
    given(at, "kill", kill_json(bot(EVIL), monster, HERE));
    given(at, "death", death_json(bot("A"), bot(EVIL), place_json(1, 0, 0, 0)));
    given(at, "death", death_json(player("Ann"), monster, HERE));
    given(at, "death", death_json(bot(EVIL), monster, HERE));
    given(at, "death", death_json(bot("C"), monster, HERE));
    given(at, EVIL, "{}");
    given_chat(at, "Ann", "whisper", EVIL, "A");
    given_chat(at, "Ann", "whisper", "hello", "A"); /* a line with controls gets no reply */
    converse_at(at);
    expect_sql("done\ndone", "SELECT state FROM hearsay_events WHERE kind = 'chat'");
    run_at(at + 10 * MINUTE);
}

/* So that the test does not rest on what the handlers happen to clean. */
static void poison_stored_text(void)
{
    static const char *const columns[][2] = {
        {"hearsay_lineups", "name"},      {"hearsay_facts", "text"},    {"hearsay_wipe_reports", "subject"},
        {"hearsay_wipe_reports", "body"}, {"hearsay_requests", "said"}, {"hearsay_bounties", "place"}};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        ck_assert_msg(
            must(db_exec(db, "UPDATE ? SET ? = ?", db_name(columns[i][0]), db_name(columns[i][1]), EVIL)),
            "%s is empty", columns[i][0]);
    must(db_exec(db, "UPDATE hearsay_characters SET name = ? WHERE name = 'B'", EVIL));
    must(db_exec(
        db,
        "INSERT INTO hearsay_heartbeat VALUES (1, 'b', ?, UTC_TIMESTAMP(), UTC_TIMESTAMP(), 1, '{}', '{}')",
        EVIL));

    given_a_town();
    must(db_exec(world, "UPDATE creature_template SET name = ?", EVIL));
    city("snapshot tallowmere", 0, "spawns");
    raze(world, IN_TOWN);
}

TEST(no_command_passes_on_control_characters_or_bidi_overrides)
{
    needs_handler("bounty");
    given_a_hostile_evening();
    poison_stored_text();
    setenv("HEARSAY_MODEL_NAME", EVIL, 1);
    setenv("HEARSAY_RAID_FOLDER", format("%s/hostile", getenv("SCRATCH_DB")), 1);
    ck_assert_int_eq(shell("mkdir -p \"$HEARSAY_RAID_FOLDER\"").status, 0);
    file_with("hostile/" EVIL ".json", EVIL, strlen(EVIL));
    must(db_exec(
        db,
        "INSERT INTO hearsay_stories (id, kind, human, live, state, reason, started_at, stepped_at, tended_at, notes)"
        " VALUES (1, 'raid', 1, FALSE, 'stopped', ?, NOW(), NOW(), NOW(), '{}')",
        EVIL));
    const char *const commands[] = {
        "band list",
        format("band show %s", query_text(db, "SELECT MIN(id) FROM hearsay_lineups")),
        "beliefs A",
        "bounty list",
        "bounty show 7",
        "city diff tallowmere",
        "dialogue list",
        "feed list",
        "feed tail",
        "grudge list",
        "grudge show A",
        "identity export",
        "identity 1 '" EVIL "' orc mage",
        "incident list",
        format("incident show %s", query_text(db, "SELECT MIN(id) FROM hearsay_incidents WHERE map = 0")),
        "raid list",
        "relations A",
        "rumor list --all",
        format("rumor trace %s", query_text(db, "SELECT MIN(fact_id) FROM hearsay_beliefs WHERE hops")),
        "settings show",
        "status",
        "story list",
        "whois A",
        "whois 'Other" EVIL "'",
        "'" EVIL "'",
        "city list",

        "ask A 'any bounties?'",
        "chat A 'any bounties?' --as C",
    };
    struct text covered = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_addf(&covered, "%s\n", commands[i]);
        for (int json = 0; json < 2; json++) {
            const char *line = format("env 'HEARSAY_CITIES_" EVIL "=" TOWN_BOX "' hearsay %s%s 2>&1",
                                      commands[i], json ? " --json" : "");
            const char *output = shell(line).out;
            ck_assert_msg(strstr(output, " il") || strstr(output, "\\u2028il"),
                          "`%s` does not show the text at all: %s", line, output);
            expect_harmless(line, output);
        }
    }
    cli_command_list all = commands_of(ANY_CALL, NULL);
    FOR_EACH (command, all)
        if ((*command)->need == NEEDS_SCHEMA &&
            (text_equal(verb_of(*command), "list") || text_equal(verb_of(*command), "show")))
            expect_in(text_string(&covered), (*command)->name);
}

TEST(json_escapes_them_and_so_loses_nothing)
{
    given(NOON, "death", death_json(bot("Moo"), bot(EVIL), HERE));
    drain_feed();
    ck_assert_str_eq(listed("grudge list", "killer"), EVIL);
}
