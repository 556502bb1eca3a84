/* Each kind of answer, from the invented world with guide_world.sql and small DBC files. */
#include "tests/fixtures/asking.h"
#include "tests/fixtures/dbc_files.h"

#include <sys/stat.h>

static uint32_t bits(float number)
{
    uint32_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

static void write_file(const char *name, struct text bytes)
{
    file_with(format("guide/dbc/%s.dbc", name), bytes.bytes, bytes.length);
}

/* Stormwind's harbor and Auberdine are there, so that a boat is. */
static void given_the_world(void)
{
    static const struct character borin = {9, "Borin", 3, 3, 35, .bot = true};
    const struct record areas[] = {{{9001}, "Thistledown Vale"},
                                   {{9002}, "The Sallow Fens"},
                                   {{9004, 1, [28] = 4}, "The Cinder Steppe"},
                                   {{9100, 0, 9001}, "Tallowmere"},
                                   {{9101, 0, 9002}, "Widow's Reach"},
                                   {{9900, 900}, "The Drowned Belfry"},
                                   {{1519}, "Stormwind City"},
                                   {{4411, 0, 1519}, "Stormwind Harbor"},
                                   {{148, 1}, "Darkshore"},
                                   {{442, 1, 148}, "Auberdine"}};
    const struct record maps[] = {
        {{0}, "Hither"}, {{1}, "Yon"}, {{900, 0, 1, [60] = bits(3300)}, "The Drowned Belfry"}};
    const struct record frames[] = {{{1, 0, 9001, 0, bits(1000), bits(-1000), bits(2000), bits(0)}},
                                    {{2, 0, 9002, 0, bits(1000), bits(-1000), bits(4000), bits(2000)}},
                                    {{3, 1, 9004, 0, bits(1000), bits(-1000), bits(2000), bits(0)}},
                                    {{4, 1, 148, 0, bits(1000), bits(0), bits(7000), bits(6000)}}};
    const struct record spells[] = {{{12}, "Keen Eye"}, {{13}, "Loud Whistle"}};
    const char *folder = format("%s/guide", getenv("SCRATCH_DB"));
    mkdir(folder, 0700);
    mkdir(format("%s/dbc", folder), 0700);
    write_file("AreaTable", dbc_of(36, 11, areas, COUNT_OF(areas)));
    write_file("Map", dbc_of(66, 5, maps, COUNT_OF(maps)));
    write_file("WorldMapArea", dbc_of(11, 0, frames, COUNT_OF(frames)));
    write_file("Spell", dbc_of(234, 136, spells, COUNT_OF(spells)));
    AUTO_DB struct db *world = given_the_invented_world();
    run_sql_file(INVENTED_WORLD, "tests/knowledge/guide_world.sql");
    load_world(folder);
    asker_spot.zone = 9001;
    inquiry.bot = &borin;
}

/* One conversation. Each reply has to hold all the parts, which have | between them. */
static void expect_replies(const char *const turns[][2], size_t count)
{
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < count; i++) {
        const char *reply = said_to(turns[i][0]);
        bool is_right = true;
        for (char *parts = format("%s", turns[i][1]); parts;)
            is_right &= strstr(reply, strsep(&parts, "|")) != NULL;
        if (!is_right)
            text_addf(&faults, "\n%s [%s]: %s", turns[i][0], inquiry.question.intent, reply);
    }
    ck_assert_str_eq(text_string(&faults), "");
    must(error_deferred(0));
}

#define EXPECT_REPLIES(...) \
    expect_replies((const char *const[][2]){__VA_ARGS__}, COUNT_OF(((const char *const[][2]){__VA_ARGS__})))

TEST(places_have_a_way_levels_and_a_side)
{
    given_the_world();
    EXPECT_REPLIES({"where are we", "Thistledown Vale|Tallowmere"},
                   {"where is widows reach", "The Sallow Fens|2500 yards north"},
                   {"how far is it", "2500 yards"}, {"what level is the sallow fens", "32 to 35"},
                   {"any quests there", "Doctor Quillfeather"}, {"is cinder steppe horde", "Horde ground"},
                   {"where is darkshore", "in Yon"},
                   {"how do i get there", "from Pim Featherstone|boat to Auberdine from Stormwind Harbor"},
                   {"where is the boat", "Bosun Keel|Auberdine"});
    inquiry.asker.race = 2;
    EXPECT_REPLIES({"how do i get to darkshore", "don't know"});
}

TEST(the_thread_is_kept_through_pronouns_ellipses_and_small_talk)
{
    given_the_world();
    EXPECT_REPLIES({"who is the last boss in the drowned belfry", "The Great Bell"},
                   {"what does he drop", "Tarnished Clapper"}, {"thanks", ""},
                   {"what level is he", "The Great Bell is"}, {"what about sootmane", "Sootmane is|rare"},
                   {"can we take him", "Sootmane|alone"},
                   {"where is the belfry dungeon", "entrance|2300 yards north"},
                   {"any quests for it", "Silence the Bell"},
                   {"what bosses are in there", "Abbot Undertow and The Great Bell"},
                   {"where is the inn", "Odile Wickmaker"}, {"any others", "Ebenezer Damp"},
                   {"and the bank", "Corwin Ledger"}, {"where is zorblax", "don't know"},
                   {"what level is he", "don't know"});
}

TEST(a_condition_is_heeded_or_the_answer_is_not_known)
{
    given_the_world();
    EXPECT_REPLIES({"can 5 of us take sootmane", "5 in the party"},
                   {"where is sootmane and burdock boar", "Sootmane|Burdock Boar"},
                   {"any quests not in the sallow fens", "don't know"},
                   {"where is the horde flight master", "don't know"},
                   {"where is the alliance flight master", "Pim Featherstone"},
                   {"who sells 16 slot bags", "don't know"}, {"what is the hardest dungeon", "don't know"},
                   {"who is the second boss of the drowned belfry", "don't know"},
                   {"got no arrows", "Blunt Arrow"});
    expect_not_in(said_to("how do i get to darkshore without flying"), "fly");
}

TEST(a_question_back_is_settled_by_part_of_a_name_or_its_place)
{
    given_the_world();
    EXPECT_REPLIES({"who sells candles", "Tallow Candle or Beeswax Candle"},
                   {"beeswax", "Beeswax Candle|Barnaby Tuck"});
    inquiry.thread = (struct thread){0};
    EXPECT_REPLIES({"who sells candles", " or "}, {"the first one", "Tallow Candle|Barnaby Tuck"});
}

TEST(services_trades_and_goods_are_found)
{
    given_the_world();
    EXPECT_REPLIES(
        {"where do i learn mining", "Delver Pitt"}, {"where can i learn to use swords", "Dame Parry"},
        {"where can i learn to use bows", "don't know"}, {"stable master?", "Groom Tansy"},
        {"where can i check my mail", "40 yards west"}, {"when do i get a mount", "level 20|4g|Ostler Bray"},
        {"what do i learn next", "level 36|Keen Eye and Loud Whistle|15s"},
        {"where can i buy bags", "Roomy Satchel|Barnaby Tuck"}, {"im hungry", "Seed Cake|Nan Dimity"},
        {"out of arrows", "Blunt Arrow"}, {"how much do they cost", "10c for 200"},
        {"what is seed cake worth", "31c"}, {"what is seed cake worth on the ah", "don't know"},
        {"where can i mine tin ore", "Tin Vein|600 yards east"},
        {"where do i get shaggy pelts", "skin|Thicket Wolf"},
        {"what does barnaby tuck sell", "Tallow Candle|Roomy Satchel"},
        {"who is the margravine", "Duchess Marl"}, {"any rares in the sallow fens", "level"},
        {"any dailies", "Sweeping Up"});
}

TEST(the_log_is_the_scripts_if_it_has_sent_one_and_else_the_saved_one)
{
    given_the_world();
    EXPECT_REPLIES({"whats in my quest log", "empty"});
    given_quest(7, 70001, false);
    EXPECT_REPLIES({"what should i do next", "A Word with the Vultures|8 Vulture Feather|500 yards south"},
                   {"whats the reward", "2s 50c and Sexton's Spade"},
                   {"what comes after that", "The Last Word|Warden Isolde"},
                   {"what is vulture feather for", "A Word with the Vultures"});
    const char *live =
        "{\"log\":[{\"quest\":70001,\"complete\":false,\"kills\":[0,0,0,0]},{\"quest\":70003,\"complete\":false,\"kills\":[3,0,0,0]},"
        "{\"quest\":70004,\"complete\":true},{\"quest\":1},7],\"bags\":[[60005,5],[1,1]]}";
    inquiry.payload = (struct cell){live, strlen(live)};
    EXPECT_REPLIES({"how many more feathers do i need", "3 more Vulture Feather"},
                   {"whats left for wax and means", "2 more Burdock Boar"},
                   {"what quests do i have", "3 quests|Hand in \"Leeches on Account\""});
    inquiry.thread = (struct thread){0};
    EXPECT_REPLIES({"anything to turn in", "Leeches on Account|Doctor Quillfeather"});
}

TEST(advice_and_odds_go_by_the_party)
{
    given_the_world();
    given_quest(7, 70001, false);
    given_quest(7, 70003, false);
    const char *alone = ask("what should we do").rows.items[0].name;
    uint32_t other = text_equal(alone, "Wax and Means") ? 70001 : 70003;
    for (uint32_t guid = 7; guid < 12; guid++) {
        must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (?, ?, 3, 1, 34)",
                     guid, format("M%c", 'a' + guid)));
        must(db_exec(db, "INSERT INTO group_member (guid, memberGuid) VALUES (1, ?)", guid));
        given_quest(guid, other, false);
    }
    ck_assert_uint_eq(ask("what should we do").rows.items[0].quest, other);
    EXPECT_REPLIES({"can we take abbot undertow", "with 5 in the party"}, {"can i solo him", "alone"});
}

TEST(items_and_quests_are_linked_and_a_place_on_the_map_is_pinned)
{
    given_the_world();
    given_quest(7, 70001, false);
    struct answer answer = ask("where do i go for a word with the vultures");
    ck_assert_str_eq(
        answer_links(&inquiry, &answer),
        "quest 70001 34 A Word with the Vultures\nitem 60005 1 Vulture Feather\npin 0 500 0 A Word with the Vultures\n");
    answer = ask("where is chief ulgra");
    ck_assert_ptr_null(answer_links(&inquiry, &answer));
}

TEST(a_bot_knows_itself_from_the_games_tables_and_does_without_those_that_it_cannot_read)
{
    static const char *const tables[] = {
        "INSERT INTO character_pet (id, entry, owner, name) VALUES (1, 80001, 9, 'Biscuit')",
        "INSERT INTO character_homebind (guid, zoneId) VALUES (9, 9100)",
        "INSERT INTO character_skills VALUES (9, 186, 150)",
        "INSERT INTO character_inventory VALUES (9, 0, 15, 1)",
        "INSERT INTO item_instance VALUES (1, 60012)",
        "INSERT INTO guild (guildid, name) VALUES (1, 'The Late Shift')",
        "INSERT INTO guild_member (guildid, guid) VALUES (1, 9)",
    };
    given_the_world();
    EXPECT_REPLIES({"do you have a pet", "no pet"}, {"what level are you", "35"},
                   {"what class are you", "dwarf|hunter"}, {"where are you from", "Ironforge"},
                   {"are you in a guild", "no guild"});
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        must(db_exec(db, tables[i]));

    EXPECT_REPLIES({"do you have a pet", "Biscuit, the Burdock Boar"}, {"where are you from", "Tallowmere"},
                   {"what are your professions", "mining (150)"},
                   {"what weapon do you use", "Sexton's Spade"}, {"are you in a guild", "The Late Shift"});

    /* As for a user whose grants are those of an earlier version. */
    must(db_exec(db, "RENAME TABLE character_pet TO character_pet_aside"));
    const char *reply = said_to("do you have a pet");
    must(db_exec(db, "RENAME TABLE character_pet_aside TO character_pet"));
    expect_in(reply, "don't know");
}
