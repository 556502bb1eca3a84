/* Zones, from small DBC files of the invented world. */
#include "tests/fixtures/asking.h"
#include "tests/fixtures/dbc_files.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 20 };

static uint32_t bits(float number)
{
    uint32_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

static const char *const names[] = {"AreaTable", "Map", "WorldMapArea", "FactionTemplate"};
static struct text files[COUNT_OF(names)];

static const char *write_file(size_t i, struct text bytes)
{
    return file_with(format("dbc/%s.dbc", names[i]), bytes.bytes, bytes.length);
}

/* Returns the DataDir. The first two frames overlap from x 1400 to 3000. */
static const char *given_files(void)
{
    const struct record areas[] = {{{9001}, "Thistledown Vale"},
                                   {{9002}, "The Sallow Fens"},
                                   {{9004, 1, [28] = 4}, "The Cinder Steppe"},
                                   {{9100, 0, 9001}, "Tallowmere"}};
    const struct record maps[] = {
        {{0}, "Hither"}, {{1}, "Yon"}, {{900, 0, 1, [60] = bits(2900)}, "The Belfry Below"}};
    const struct record frames[] = {{{1, 0, 9001, 0, bits(1000), bits(-1000), bits(3000), bits(0)}, NULL},
                                    {{2, 0, 9002, 0, bits(1000), bits(-1000), bits(4000), bits(1400)}, NULL},
                                    {{3, 1, 9004, 0, bits(1000), bits(-1000), bits(2000), bits(0)}, NULL}};
    const struct record factions[] = {{{777, 30, 0, 0, 1}, NULL}};
    files[0] = dbc_of(36, 11, areas, COUNT_OF(areas));
    files[1] = dbc_of(66, 5 + 3, maps, COUNT_OF(maps)); /* a German client's slot */
    files[2] = dbc_of(11, 0, frames, COUNT_OF(frames));
    files[3] = dbc_of(14, 0, factions, COUNT_OF(factions));
    mkdir(format("%s/dbc", getenv("SCRATCH_DB")), 0700);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_file(i, files[i]);
    setenv("AC_DATA_DIR", getenv("SCRATCH_DB"), 1);
    return getenv("SCRATCH_DB");
}

static const char *zone_for(const char *line)
{
    struct answer answer = ask(line);
    ck_assert_msg(answer.rows.count, "%s: %s", line, answer.text);
    const char *zone = answer.rows.items[0].zone;
    if (zone)
        expect_in(answer.text, zone);
    return zone ? zone : "";
}

TEST(a_zone_is_named_only_where_it_is_sure)
{
    static const char *const changes[] = {
        "CREATE TABLE quest_poi (QuestID INT, id INT, MapID INT, WorldMapAreaId INT)",
        "CREATE TABLE quest_poi_points (QuestID INT, Idx1 INT, X INT, Y INT)",
        "INSERT INTO quest_poi VALUES (70004, 0, 0, 2), (70001, 0, 0, 1)",
        /* By the doctor, and on both sides of the Burdock Boar. */
        "INSERT INTO quest_poi_points VALUES (70004, 0, 2880, 100), (70004, 0, 1600, -400), (70001, 0, 1420, -400)",
        "UPDATE creature SET zoneId = 9100 WHERE id1 = 80011",
        "UPDATE creature_template SET faction = 777 WHERE entry = 81004",
        "UPDATE creature_template SET faction = 35 WHERE entry = 81019",
    };
    AUTO_DB struct db *world = given_the_invented_world();
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        must(db_exec(world, changes[i]));
    load_world(given_files());

    ck_assert_str_eq(zone_for("where is mayor applewhite"), "Thistledown Vale");     /* in one frame */
    ck_assert_str_eq(zone_for("where is doctor quillfeather"), "The Sallow Fens");   /* by a landmark */
    ck_assert_str_eq(zone_for("where is bandit quartermaster"), "Thistledown Vale"); /* recorded */
    ck_assert_str_eq(zone_for("where is abbot undertow"), "The Belfry Below");
    ck_assert_str_eq(zone_for("where is burdock boar"), "");    /* between landmarks */
    ck_assert_str_eq(zone_for("where is moss grown ogre"), ""); /* far from any */
    expect_in(ask("where is reach matriarch").text, "somewhere in Yon");

    static const struct exchange exchanges[] = {
        {"where is the bank", "Corwin Ledger"}, /* whose faction is only in the file */
        {"which dungeon", "The Belfry Below"},
        {"any quests in sallow fens", "Leeches on Account,A Second Opinion"},
        {"any quests in the cinder steppe", ""}, /* its giver is friendly now, but the zone is the Horde's */
        {"any quests in narnia", ""},
        {"where is the inn in the fens", "Ebenezer Damp"},
        {"who sells seed cake in the sallow fens", "Ebenezer Damp"},
        {"where is tallowmere", "Tallowmere"},
        {"where is the inn in tallowmere", "Odile Wickmaker"},
    };
    expect_exchanges(exchanges, COUNT_OF(exchanges));

    /* From a dungeon, the way starts at its door. */
    asker_spot.map = 900;
    ck_assert_str_eq(names_for("nearest inn"), "Ebenezer Damp");

    /* The fens are for level 35, and worth a long way round to a beginner who is not in them. */
    asker_spot = (struct spot){.x = 2400, .zone = 9001};
    must(db_exec(world, "UPDATE quest_template SET QuestLevel = 5 WHERE QuestSortID = 9001 AND ID > 70005"));
    load_world(getenv("SCRATCH_DB"));
    ck_assert_str_eq(names_for("nearest inn"), "Ebenezer Damp");
    inquiry.asker.level = 5;
    ck_assert_str_eq(names_for("nearest inn"), "Odile Wickmaker");
    asker_spot.zone = 9002;
    ck_assert_str_eq(names_for("nearest inn"), "Ebenezer Damp");
    inquiry.asker.level = 34;

    /* At the border, the asker's own zone comes first. */
    asker_spot = (struct spot){.x = 2010, .zone = 9002};
    ck_assert_str_eq(zone_for("where should we quest"), "The Sallow Fens");
    asker_spot.zone = 0;
    ck_assert_str_eq(zone_for("where should we quest"), "Thistledown Vale");
    ck_assert_str_eq(listed("status", "zones.named"), "true");
}

TEST(without_the_files_zones_are_left_out_and_status_says_so)
{
    AUTO_DB struct db *world = given_the_invented_world();
    load_world("/nonexistent");
    ck_assert_str_eq(zone_for("where should we quest"), "");
    ck_assert_str_eq(listed("status", "zones.named"), "false");
    expect_in(shell("hearsay status").out, "no DBC files");
}

static void expect_refusal(size_t i)
{
    ck_assert_int_lt(world_check_files(getenv("SCRATCH_DB")), 0);
    expect_in(error_message(), format("/%s.dbc", names[i]));
}

TEST_EACH(a_damaged_file_is_refused_by_name, COUNT_OF(names))
{
    ck_assert_int_eq(world_check_files(given_files()), 1);
    struct text whole = files[_i];
    for (size_t length = 0; length < whole.length; length += length < HEADER_BYTES + 4 ? 1 : 37) {
        write_file(_i, (struct text){.bytes = whole.bytes, .length = length});
        expect_refusal(_i);
    }
    /* Each byte of the header, and where there are names, the first one's offset and the last one's end. */
    size_t places[] = {HEADER_BYTES + 4 * (_i ? 5 : 11) + 2, whole.length - 1};
    for (size_t n = 0; n < HEADER_BYTES + (_i < 2 ? COUNT_OF(places) : 0); n++) {
        size_t place = n < HEADER_BYTES ? n : places[n - HEADER_BYTES];
        whole.bytes[place] ^= 0x40;
        write_file(_i, whole);
        whole.bytes[place] ^= 0x40;
        expect_refusal(_i);
    }

    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Wren', 3, 3, 34)"));
    AUTO_DB struct db *world = given_the_invented_world();
    struct outcome outcome = shell("hearsay ask Wren where is the bank");
    ck_assert_int_eq(outcome.status, 1);
    expect_in(outcome.err, format("%s.dbc is damaged", names[_i]));
    expect_in(listed("status", "zones.named,zones.note"),
              format("false|%s/dbc/%s.dbc", getenv("SCRATCH_DB"), names[_i]));
}

TEST(a_place_that_is_no_number_or_a_name_without_end_is_refused)
{
    given_files();
    write_file(2, dbc_of(11, 0, &(struct record){{1, 0, 9001, 0, bits(INFINITY)}, NULL}, 1));
    expect_refusal(2);
    write_file(1, dbc_of(66, 5, &(struct record){{900, 0, 1, [61] = bits(NAN)}, "The Belfry Below"}, 1));
    expect_refusal(1);
    expect_in(error_message(), "record 0 has a place outside the world");

    given_files();
    write_file(0, dbc_of(36, 11, &(struct record){{9001}, format("%0400d", 0)}, 1));
    ck_assert_int_eq(world_check_files(getenv("SCRATCH_DB")), 1);
    write_file(0, dbc_of(36, 11, &(struct record){{9001}, format("%0401d", 0)}, 1));
    expect_refusal(0);
}

TEST(one_file_missing_of_the_three_is_named)
{
    given_files();
    unlink(write_file(1, files[1]));
    expect_refusal(1);
}

TEST(zones_worked_out_for_real_spawns_agree_with_those_that_the_game_recorded)
{
    AUTO_DB struct db *world = load_the_real_world("checking zones against the real spawns");
    const struct geography *geography = &inquiry.world->geography;
    int right = 0, wrong = 0, silent = 0;
    FOR_EACH (npc, inquiry.world->npcs) {
        FOR_EACH (spot, (*npc)->spots) {
            if (!spot->zone || !is_open_world(*spot))
                continue;
            const struct zone *guess =
                zone_at(geography, (struct spot){spot->x, spot->y, spot->z, spot->map, 0});
            ++*(!guess ? &silent : guess == zone_with_id(geography, spot->zone) ? &right : &wrong);
        }
    }
    printf("zones of real spawns: %d right, %d wrong, %d left out\n", right, wrong, silent);
    fflush(stdout);
    ck_assert(right > 500 && wrong * 200 < right && silent * 10 < right);
}
