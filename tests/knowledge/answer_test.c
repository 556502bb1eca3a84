/* Answers from the invented world. */
#include "tests/fixtures/asking.h"

static const struct exchange exchanges[] = {
    {"where should we quest?", "A Word with the Vultures,Wax and Means,Leeches on Account,A Second Opinion"},
    {"who gives wax and means", "Mayor Applewhite"},
    {"who gives leeches on acount", "Doctor Quillfeather"},
    {"who gives boars again", "Mayor Applewhite"},
    {"who gives |cffffff00|Hquest:70005:35|h[A Second Opinion]|h|r", "Doctor Quillfeather"},
    {"where do i turn in second opinion", "Mayor Applewhite"},
    {"where do i get wax and means", "Mayor Applewhite"},
    {"who gives the quest word", "?"},
    {"who gives the cancelled parade", ""},
    {"who gives turnips", ""},
    {"who gives wax and feathers", ""},
    {"who gives |cffffff00|Hquest:5:35|h[A Second Opinion]|h|r", ""},
    {"where is old gristlejaw", "Old Gristlejaw"},
    {"where is gristlejaw", "Old Gristlejaw"},
    {"wheres gor mak the unwashed", "Gor'mak the Unwashed"},
    {"where is sootmnae", "Sootmane"},
    {"where are the thicket wolves", "Thicket Wolf"},
    {"where is applewhite", "Mayor Applewhite"},
    {"where is isolde", "Warden Isolde"}, /* who is nearby */
    {"where is ebenezer", "Ebenezer Damp"},
    {"where is damp", "?"},
    {"where is the watchman", "Tallowmere Watchman"},
    {"where is young gristlejaw", ""},
    {"where is mayor pearwhite", ""},
    {"where is fen goat", ""},
    {"where is scree boat", ""},
    {"where is belfry bit", ""},
    {"where is the great belt", "The Great Bell"},
    {"where is the lantern fair juggler", ""},
    {"where is my trainer", "Hollis Longstride"},
    {"nearest priest trainer", "Sister Maud"},
    {"nearest mage trainer", ""},
    {"where is the inn", "Odile Wickmaker"},
    {"nearest flight master", "Pim Featherstone"},
    {"where can i repair", "Hesper Anvilly"},
    {"where is the bank", "Corwin Ledger"},
    {"where is the auction house", "Silas Gavel"},
    {"who sells blunt arrows", "Barnaby Tuck"},
    {"who sells seed cake", "Nan Dimity,Ebenezer Damp"},
    {"who sells |cffffffff|Hitem:60001:0:0|h[Talgkerze]|h|r", "Barnaby Tuck"},
    {"where can i buy 20 blunt arrows", "Barnaby Tuck"},
    {"who sells candles", "?"},
    {"who sells boar bristle", ""},
    {"who sells sharp arrows", ""},
    {"what drops boar bristle", "Burdock Boar"},
    {"what drops tarnished clapper", "The Great Bell"},
    {"where can i find vulture feathers", "Ashwing Vulture"},
    {"what drops mayoral chain", ""},
    {"which dungeon suits us", "The Drowned Belfry"},
};

TEST(every_kind_of_question_is_answered_with_the_world_database_gone)
{
    AUTO_DB struct db *world = given_the_invented_world();
    load_world("");
    must(db_exec(world, "DROP DATABASE " INVENTED_WORLD));
    /* More rounds than any topic has wordings, each a turn further on. */
    for (uint64_t turn = 0; turn < 8; turn++) {
        inquiry.choice.turn = turn;
        expect_exchanges(exchanges, COUNT_OF(exchanges));
    }
}

TEST(the_newer_creature_and_trainer_schemas_give_the_same_answers)
{
    static const char *const upgrade[] = {
        "CREATE TABLE creature_multispawn SELECT guid AS spawnId, id2 AS entry FROM creature WHERE id2",
        "ALTER TABLE creature CHANGE id1 id INT UNSIGNED NOT NULL, DROP id2, DROP id3",
        "CREATE TABLE trainer (Id INT UNSIGNED, Type TINYINT UNSIGNED, Requirement INT UNSIGNED)",
        "INSERT INTO trainer VALUES (11, 0, 1), (13, 0, 3), (15, 0, 5), (20, 1, 3)",
        "CREATE TABLE creature_default_trainer (CreatureId INT UNSIGNED, TrainerId INT UNSIGNED)",
        "INSERT INTO creature_default_trainer VALUES (81008, 11), (81015, 13), (81020, 13), (81007, 15)",
        /* Nearer than the hunters' trainer, but this one teaches dwarves (3) to ride. */
        "UPDATE creature_template SET npcflag = npcflag | 16 WHERE entry = 81016",
        "INSERT INTO creature_default_trainer VALUES (81016, 20)",
        "ALTER TABLE creature_template DROP trainer_type, DROP trainer_class",
    };
    AUTO_DB struct db *world = given_the_invented_world();
    for (size_t i = 0; i < COUNT_OF(upgrade); i++)
        must(db_exec(world, upgrade[i]));
    load_world("");
    expect_exchanges(exchanges, COUNT_OF(exchanges));
}

TEST(without_a_world_nothing_about_it_is_known)
{
    for (size_t i = 0; i < COUNT_OF(exchanges); i++)
        ck_assert_str_eq(names_for(exchanges[i].line), "");
}

TEST(a_world_of_nothing_but_creatures_still_knows_where_they_are)
{
    AUTO_DB struct db *world = given_the_invented_world();
    struct rows tables;
    must(db_query(world, &test_arena, &tables, "SHOW TABLES"));
    FOR_EACH (table, tables)
        if (!text_equal(row_text(table, 0), "creature") &&
            !text_equal(row_text(table, 0), "creature_template"))
            must(db_exec(world, "DROP TABLE ?", db_name(row_text(table, 0))));
    load_world("");
    ck_assert_str_eq(names_for("where is old gristlejaw"), "Old Gristlejaw");
    for (size_t i = 0; i < COUNT_OF(exchanges); i++)
        if (ask(exchanges[i].line).rows.count)
            ck_assert_str_eq(inquiry.question.intent, "whereabouts");
}

TEST(answers_follow_the_askers_side_place_and_quest_log)
{
    AUTO_DB struct db *world = given_the_invented_world();
    load_world("");
    expect_in(ask("where is warden isolde").text, "about 200 yards north of you");
    expect_in(ask("where is my trainer").text, "about 300 yards south-west of you");
    expect_in(ask("who gives keep them in the air").text, "Where, I cannot say");

    asker_spot.x = 2900;
    ck_assert_str_eq(names_for("where is the inn"), "Ebenezer Damp");
    given_quest(7, 70001, true);
    given_quest(7, 70004, false);
    given_quest(8, 70005, true);
    ck_assert_str_eq(names_for("what should i do"), "Leeches on Account");
    ck_assert_str_eq(names_for("any new quests"), "The Last Word,Wax and Means,A Second Opinion");

    inquiry.asker.race = 6;
    ck_assert_str_eq(names_for("where is my trainer"), "Tarn Emberhoof");
    ck_assert(!strstr(ask("where is my trainer").text, "yards"));
    ck_assert_str_eq(names_for("any new quests"),
                     "Wax and Means,Strictly Horde Business,A Letter for the Chief");

    inquiry.spot = NULL;
    inquiry.asker.level = 12;
    ck_assert_str_eq(names_for("any new quests"), "Boars Again");
    ck_assert_str_eq(names_for("which dungeon"), "");
    ck_assert_str_eq(names_for("where is the bank"), "Corwin Ledger");
}

TEST(a_characters_name_is_no_part_or_typo_of_a_creatures)
{
    AUTO_DB struct db *world = given_the_invented_world();
    load_world("");
    must(db_exec(db, "INSERT INTO characters (guid, name) VALUES (1, 'Isolde'), (2, 'Sootmane')"));
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", bot("Sootmaen"), HERE));
    drain_feed();
    ck_assert_str_eq(names_for("where is isolde"), "");
    ck_assert_str_eq(names_for("where is sootmaen"), "");
    ck_assert_str_eq(names_for("where is warden isolde"), "Warden Isolde");
    ck_assert_str_eq(names_for("where is sootmane"), "Sootmane");
    ck_assert_str_eq(names_for("where is the inn isolde thanks"), "Odile Wickmaker");
}

TEST(what_the_games_builders_left_about_has_no_name_and_real_namesakes_do)
{
    static const struct {
        const char *name;
        int services, type;
        bool is_real;
    } creatures[] = {{"Graveyard Credit Marker", 0, 7, false},
                     {"Pond Bunny", 0, 7, false},
                     {"[PH] Grocer", 128, 7, false},
                     {"Gate Trigger", 1, 7, false},
                     {"Snow Bunny", 0, 8, true},
                     {"Trigger Tom", 128, 7, true},
                     {"Creditor Vane", 0, 7, true}};
    AUTO_DB struct db *world = given_the_invented_world();
    for (size_t i = 0; i < COUNT_OF(creatures); i++) {
        must(db_exec(world, "INSERT INTO creature_template (entry, name, npcflag, type) VALUES (?, ?, ?, ?)",
                     90000 + i, creatures[i].name, creatures[i].services, creatures[i].type));
        must(db_exec(world, "INSERT INTO creature (id1) VALUES (?)", 90000 + i));
    }
    load_world("");
    for (size_t i = 0; i < COUNT_OF(creatures); i++)
        ck_assert_str_eq(names_for(format("where is %s", creatures[i].name)),
                         creatures[i].is_real ? creatures[i].name : "");
}

TEST_EACH(a_trainer_who_has_nothing_left_to_teach_is_passed_over, 2)
{
    static const char *const schemas[][6] = {
        {"CREATE TABLE npc_trainer (ID INT UNSIGNED, SpellID INT, ReqLevel TINYINT UNSIGNED)",
         "INSERT INTO npc_trainer VALUES (81015, -200001, 0), (81020, -200001, 0), (81020, 9, 60),"
         " (200001, 1, 2), (200001, 2, 6)"},
        {"CREATE TABLE trainer SELECT 1 AS Id, 0 AS Type, 3 AS Requirement UNION SELECT 2, 0, 3",
         "CREATE TABLE creature_default_trainer SELECT 81015 AS CreatureId, 1 AS TrainerId UNION SELECT 81020, 2",
         "CREATE TABLE trainer_spell (TrainerId INT UNSIGNED, SpellId INT UNSIGNED, ReqLevel TINYINT UNSIGNED)",
         "INSERT INTO trainer_spell VALUES (1, 1, 2), (1, 2, 6), (2, 1, 2), (2, 9, 60)"}};
    AUTO_DB struct db *world = given_the_invented_world();
    for (const char *const *statement = schemas[_i]; *statement; statement++)
        must(db_exec(world, *statement));
    must(db_exec(world, "UPDATE creature_template SET faction = 35 WHERE entry = 81020"));
    load_world("");
    static const int levels[] = {6, 7, 70};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        inquiry.asker.level = levels[i];
        ck_assert_str_eq(names_for("nearest trainer"), i ? "Tarn Emberhoof" : "Hollis Longstride");
    }
    inquiry.asker.class_id = 1;
    ck_assert_str_eq(names_for("nearest hunter trainer"), "Hollis Longstride");
}

TEST(class_quests_are_advised_and_a_new_death_knight_is_kept_to_their_map)
{
    static const char *const changes[] = {
        "UPDATE quest_template SET QuestSortID = -372 WHERE ID = 70004",
        "UPDATE quest_template SET QuestSortID = -261 WHERE ID = 70001",
        "UPDATE creature SET map = 609 WHERE id1 = 81017",
    };
    AUTO_DB struct db *world = given_the_invented_world();
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        must(db_exec(world, changes[i]));
    load_world("");
    ck_assert_str_eq(names_for("where should we quest"), "A Word with the Vultures,Wax and Means");
    inquiry.asker.class_id = 6;
    ck_assert_str_eq(names_for("where should we quest"), "Wax and Means");
    asker_spot.map = 609;
    ck_assert_str_eq(names_for("where should we quest"), "A Second Opinion,Leeches on Account");
    ck_assert_str_eq(names_for("where is the bank"), "");
}

TEST(the_command_goes_by_presence_then_the_saved_place_then_an_event_then_the_capital)
{
    AUTO_DB struct db *world = given_the_invented_world();
    must(db_exec(
        world,
        "INSERT INTO creature_template (entry, name, faction, npcflag) VALUES (90000, 'Homebody', 35, 65536)"));
    must(db_exec(world, "INSERT INTO creature (id1, position_x, position_y) VALUES (90000, -8800, 600)"));
    const char *wren = character_json(7, "Wren", 1, false), *question = "ask Wren nearest inn";
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Wren', 1, 1, 20)"));
    expect_in(listed(question, "answer"), "Homebody");

    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", wren, place_json(0, 0, 2900, 0)));
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", character_json(77, "Ann", 1, false), HERE));
    expect_in(listed(question, "answer"), "Ebenezer Damp");
    must(db_exec(db, "UPDATE characters SET position_x = 1000"));
    expect_in(listed(question, "answer"), "Odile Wickmaker");

    must(db_exec(db, "INSERT INTO hearsay_presence (guid, seen_at, scene) VALUES (7, '2001-01-01', ?)",
                 format("{\"who\":%s,\"place\":%s}", wren, place_json(0, 0, 2900, 0))));
    expect_in(listed(question, "answer"), "Odile Wickmaker");
    /* The command goes by the real clock, and not by that of the test's connection. */
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = SYSDATE(3)"));
    expect_in(listed(question, "answer"), "Ebenezer Damp");
}

TEST_EACH(long_names_leave_a_line_that_fits_with_the_first_row_whole, 3)
{
    static const char *const padding[] = {"REPEAT(' so', 22)", "REPEAT('ж', 75)", "REPEAT('字', 75)"};
    AUTO_DB struct db *world = given_the_invented_world();
    must(db_exec(world,
                 format("UPDATE creature_template SET name = CONCAT(name, ' |', %s) WHERE entry <> 80026"
                        " AND entry <> 81014",
                        padding[_i])));
    must(db_exec(world,
                 format("UPDATE quest_template SET LogTitle = CONCAT(LogTitle, ' ', %s)", padding[_i])));
    must(db_exec(world, format("UPDATE item_template SET name = CONCAT(name, ' ', %s)", padding[_i])));
    load_world("");
    for (int turn = 0; turn < 8; turn++) {
        static const char *const lines[] = {"where should we quest",  "who gives wax and means",
                                            "who sells seed cake",    "what drops boar bristle",
                                            "where is warden isolde", "where is the inn"};
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            inquiry.choice.turn = (uint64_t)turn;
            struct answer answer = ask(lines[i]);
            ck_assert_msg(answer.rows.count && !strstr(answer.rows.items[0].name, "..."), "%s", answer.text);
            ck_assert_str_eq(answer.gist, answer.rows.items[0].name);
            if (_i == 0)
                expect_in(answer.text, "of you");
        }
        ck_assert_str_eq(names_for("where is damp"), "?");
    }
}

TEST(the_command_prints_rows_with_their_ids)
{
    AUTO_DB struct db *world = given_the_invented_world();
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level, position_x)"
                     " VALUES (7, 'Wren', 3, 3, 34, 1000)"));
    ck_assert_str_eq(
        listed("ask wren 'who gives wax and means?'", "known,rows"),
        "true|[{\"name\":\"Mayor Applewhite\",\"quest\":70003,\"title\":\"Wax and Means\",\"entry\":81006}]");
    expect_in(
        listed("ask Wren where should we quest", "rows"),
        "[{\"name\":\"A Word with the Vultures\",\"quest\":70001,\"entry\":81016,\"giver\":\"Warden Isolde\"},");
    ck_assert_str_eq(listed("ask Wren where is zorblax", "known,rows"), "false|[]");
    expect_in(listed("ask Wren where is zorblax", "answer"), "don't know");
    ck_assert_str_eq(listed("ask Wren how are you", "known,question"), "false|none");
    expect_in(shell("hearsay ask Wren where is the bank").out, "81004");
    ck_assert_int_eq(shell("hearsay ask Nobody where is the bank").status, 1);
}
