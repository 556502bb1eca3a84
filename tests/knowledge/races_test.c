/* Races that a module adds, from ChrRaces.dbc. */
#include "knowledge/world/capitals.h"
#include "pipeline/control.h"
#include "tests/fixtures/asking.h"
#include "tests/fixtures/dbc_files.h"
#include "tests/fixtures/typing.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GOBLIN = 9, WORGEN = 12, FIELDS = 69, NAME = 14 };

static const char *data_dir;

static const char *write_races(struct text file)
{
    data_dir = format("%s/races", getenv("SCRATCH_DB"));
    mkdir(data_dir, 0700);
    mkdir(format("%s/dbc", data_dir), 0700);
    setenv("AC_DATA_DIR", data_dir, 1);
    return file_with("races/dbc/ChrRaces.dbc", file.bytes, file.length);
}

/* The goblins have the orcs' faction template, and the worgen the dwarves'. */
static const char *given_races(const char *goblin)
{
    const struct record races[] = {{{1, 0, 2, [7] = 1}, "Mensch"},
                                   {{GOBLIN, 0, 2, [7] = 1}, goblin},
                                   {{WORGEN, 0, 3, [7] = 7}, "Gilnean Worgen"},
                                   {{32, 0, 0, [7] = 3}, ""},
                                   {{33, 0, 2, [7] = 1}, "Beyond"}};
    return write_races(dbc_of(FIELDS, NAME, races, COUNT_OF(races)));
}

TEST(an_added_race_has_the_files_name_and_side_and_a_stock_one_keeps_its_own)
{
    given_races("Goblin\n");
    races_load(data_dir);
    static const struct {
        int race;
        const char *name;
        enum faction faction;
        const char *capital;
    } expected[] = {{1, "human", ALLIANCE, "Stormwind"},
                    {GOBLIN, "goblin", HORDE, "Orgrimmar"},
                    {WORGEN, "gilnean worgen", ALLIANCE, "Stormwind"},
                    {13, "stranger", NO_FACTION, "Shattrath"},
                    {32, "stranger", NO_FACTION, "Shattrath"},
                    {33, "stranger", NO_FACTION, "Shattrath"}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_str_eq(race_name(expected[i].race), expected[i].name);
        ck_assert_int_eq(faction_of(expected[i].race), expected[i].faction);
        ck_assert_str_eq(capitals[capital_of(expected[i].race)].name, expected[i].capital);
    }
    races_load("");
    ck_assert_str_eq(race_name(GOBLIN), "stranger");
}

TEST(an_added_race_is_sent_to_the_npcs_of_its_side)
{
    static const char question[] = "nearest hunter trainer";
    AUTO_DB struct db *world = given_the_invented_world();
    given_races("Goblin");
    races_load(data_dir);
    load_world("");
    const char *answers[WORGEN + 1];
    static const int askers[] = {2, 3, GOBLIN, WORGEN};
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        inquiry.asker.race = askers[i];
        answers[askers[i]] = names_for(question);
    }
    ck_assert_str_ne(answers[2], answers[3]);
    ck_assert_str_eq(answers[GOBLIN], answers[2]);
    ck_assert_str_eq(answers[WORGEN], answers[3]);
}

TEST(commands_name_and_parse_an_added_race)
{
    const char *traits = listed("identity 42 Fizz 12 mage", "keys");
    given_races("Goblin");
    ck_assert_str_eq(listed("identity 42 Fizz GilneanWorgen mage", "race,race_name,keys"),
                     format("12|gilnean worgen|%s", traits));
    expect_in(shell("hearsay identity 42 Fizz murloc mage").err, "troll, goblin, blood elf");

    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Fizz', 9, 8, 20)"));
    run_at(NOON);
    expect_in(shell("hearsay whois Fizz").out, "Fizz, goblin mage");
    expect_in(listed("whois Fizz", "card"), "the goblin mage");
    ck_assert_str_eq(listed("identity search Fiz", "race_name"), "goblin");
}

TEST(without_a_sound_file_an_added_race_is_a_stranger_and_commands_still_work)
{
    static const char command[] = "hearsay identity 42 Fizz 9 mage";
    const char *path = given_races("\xff");
    struct outcome outcome = shell(command);
    expect_in(outcome.out, "Fizz, stranger mage");
    expect_in(outcome.err, "ChrRaces.dbc is damaged: record 1");

    unlink(path);
    outcome = shell(command);
    expect_in(outcome.out, "Fizz, stranger mage");
    ck_assert_str_eq(outcome.err, "");
}

static void expect_file_on_fizz(const char *words)
{
    use_real_clock();
    int64_t now;
    must(control_now(db, &now));
    uint64_t id = given_command(now, "Ann", ".hs who Fizz", false);
    static const char answer[] = "SELECT text FROM hearsay_commands WHERE event_id = ?";
    WAIT_UNTIL(*query_text(db, answer, id));
    expect_in(query_text(db, answer, id), words);
}

TEST(the_sidecar_reads_the_file_at_its_start_and_at_each_reload)
{
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Fizz', 9, 8, 20)"));
    given_races("Goblin");
    struct process sidecar = process_start("exec hearsay run");
    expect_file_on_fizz("goblin mage");

    given_races("Hobgoblin");
    kill(sidecar.pid, SIGHUP);
    wait_for_log(sidecar, "the settings are reloaded");
    expect_file_on_fizz("hobgoblin mage");

    ck_assert_int_eq(truncate(given_races("Kobold"), 30), 0);
    kill(sidecar.pid, SIGHUP);
    wait_for_log(sidecar, "ChrRaces.dbc is damaged");
    expect_file_on_fizz("hobgoblin mage");
    stop_sidecar(sidecar);
}

TEST(the_games_own_file_is_read)
{
    const char *real = getenv("WORLD_DATA");
    if (!real || !*real)
        skip_test("the real DBC files need WORLD_DATA");
    races_load(real);
    ck_assert_str_eq(race_name(GOBLIN), "goblin");
    ck_assert_str_eq(race_name(12), "fel orc");
    ck_assert_int_eq(faction_of(12), ALLIANCE);
    ck_assert_uint_eq(faction_template_of(12), 1);
}
