/* Answers from the real game data. */
#include "tests/fixtures/asking.h"

TEST(a_human_in_goldshire_gets_real_rows_or_none)
{
    static const struct exchange exchanges[] = {
        {"hey borin where should i quest", "The Fargodeep Mine,"},
        {"who gives kobold camp clenaup pls", "Marshal McBride"},
        {"where does the people's militia start", "Gryan Stoutmantle"},
        {"who gives the quest are we there, yeti?", "Umi Rumplesnicker"},
        {"where do i turn in |cffffff00|Hquest:176:11|h[Wanted:  \"Hogger\"]|h|r ?", "Marshal Dughan"},
        {"who gives kobold", "William Pestle"},
        {"who gives the quest slay the purple dinosaur", ""},
        {"wheres hoger", "Hogger"},
        {"where's marshal dugan, borin?", "Marshal Dughan"},
        {"where is dughan", "Marshal Dughan"},
        {"can you tell me where i can find mr. smite", "Mr. Smite"},
        {"where is vol jin", "Vol'jin"},
        {"where is marshal", "Marshal Dughan"},
        {"where is ratchet", "Ratchet"},
        {"where is waldo", ""},
        {"wer is hoggre", "Hogger"},
        {"wheres peter at", "?"},
        {"where is mike", "?"},
        {"where is vancleef", "Edwin VanCleef"},
        {"where is king varian", "King Varian Wrynn"},
        {"where is narnia", ""},
        {"where is the fargodeep mine", "Fargodeep Mine"},
        {"where is the fargodep mine", "Fargodeep Mine"},
        {"who gives the fargodeep mine", "Marshal Dughan"},
        {"who wants kobold candles", "William Pestle"},
        {"where is pvp graveyard credit marker", ""},
        {"where is the inn in goldshire", "Innkeeper Farley"},
        {"where is the inn in lakeshire", "Innkeeper Brianna"},
        {"where can i buy 5 tough jerky", "Toddrick,"},
        {"who sells a stack of tough jerky in goldshire", "Toddrick,"},
        {"where is marshal duncan", ""},
        {"where is hogger junior", ""},
        {"where is greatfather winter", ""},
        {"where is my trainer", "Lyria Du Lac"},
        {"nearest mage trainer", "Zaldimar Wefhellt"},
        {"wheres the inn", "Innkeeper Farley"},
        {"closest flight master pls", "Dungar Longdrink"},
        {"i need repairs", "Andrew Krighton"},
        {"where is the bank", "Olivia Burnside"},
        {"where is the bank in orgrimmar", ""},
        {"wheres the ah", "Auctioneer Fitch"},
        {"who sels tough jerkey", "Toddrick,"},
        {"who sells coarse thread in stormwind", "Edna Mullby,"},
        {"who sells arrows", "Brog Hamfist,"},
        {"who sells silver bear", ""},
        {"what drops cruel barb", "Edwin VanCleef"},
        {"what drops the sword of a thousand truths", ""},
    };
    AUTO_DB struct db *world = load_the_real_world("questions about the real world");
    inquiry.asker = (struct character){.guid = 1, .race = 1, .class_id = 1, .level = 10};
    asker_spot = (struct spot){-9460, 60, 56, 0, 12};
    expect_exchanges(exchanges, COUNT_OF(exchanges));
    ck_assert_str_eq(ask("where is hogger").rows.items[0].zone, "Elwynn Forest");
    ck_assert_str_eq(ask("where is thrall").rows.items[0].zone, "Orgrimmar");
    for (inquiry.asker.level = 15; inquiry.asker.level <= 80; inquiry.asker.level++)
        ck_assert_msg(*names_for("which dungeon"), "none at level %d", inquiry.asker.level);
    inquiry.asker.level = 20;
    expect_in(names_for("which dungeon suits us"), "Deadmines");

    /* The same place is enemy ground to a Tauren. */
    inquiry.asker.race = 6;
    ck_assert_str_eq(ask("where is the bank").rows.items[0].zone, "Stranglethorn Vale");
}

TEST(real_advice_and_services_suit_the_askers_level_and_place)
{
    static const struct {
        int race, class_id, level;
        struct spot spot;
        const char *line, *zone;
    } cases[] = {
        {1, 1, 30, {-8920, -140, 81, 0, 12}, "nearest trainer", "Stormwind City"},
        {2, 1, 70, {-1850, 5400, -12, 530, 3703}, "nearest trainer", "Orgrimmar"},
        {6, 1, 1, {-2917, -258, 53, 1, 215}, "nearest flight master", "Thunder Bluff"},
        {6, 1, 45, {-2917, -258, 53, 1, 215}, "nearest flight master", "Feralas"},
        {1, 1, 20, {-16, -383, 62, 36, 1581}, "nearest inn", "Westfall"},
        {2, 1, 20, {-450, -2650, 95, 1, 17}, "where is the inn in goldshire", NULL},
        {1,
         6,
         55,
         {2356, -5665, 426, 609, 4298},
         "where should we quest",
         "Plaguelands: The Scarlet Enclave"},
    };
    AUTO_DB struct db *world = load_the_real_world("advice and services in the real world");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        inquiry.asker = (struct character){
            .guid = 1, .race = cases[i].race, .class_id = cases[i].class_id, .level = cases[i].level};
        asker_spot = cases[i].spot;
        struct answer answer = ask(cases[i].line);
        ck_assert_msg(!answer.rows.count == !cases[i].zone && !strstr(answer.text, "Llane"), "%s",
                      answer.text);
        FOR_EACH (row, answer.rows)
            ck_assert_pstr_eq(row->zone, cases[i].zone);
    }
    inquiry.asker = (struct character){.guid = 1, .race = 2, .class_id = 1, .level = 20};
    asker_spot = (struct spot){-450, -2650, 95, 1, 17};
    ck_assert_str_eq(names_for("where is the inn in ratchet"), "Innkeeper Wiley");
}

TEST(a_beginner_in_goldshire_is_guided_through_the_real_world)
{
    static const char *const turns[][2] = {
        {"what should i do next", "Elwynn Forest"},
        {"what does vancleef drop", "Cruel Barb"},
        {"where is he", "Deadmines"},
        {"any quests for deadmines", "Collecting Memories"},
        {"what quests should i do in duskwood", "in Duskwood"},
        {"where do i farm linen", "Linen Cloth"},
        {"how do i get to darnassus", "boat to Auberdine"},
        {"how do i get to outland", "level 58"},
        {"ironforge to menethil harbor", "Menethil Harbor is"},
        {"where is shadowclaw keep", "know"},
        {"where is bloodhorn village", "Bloodhoof Village?"},
        {"who is the king of ironforge", "Magni"},
        {"how do i walk to ironforge", "Deeprun Tram"},
        {"how do i get to the crossroads", "enemy ground"},
        {"how do i get to orgrimmar", "then go on foot"},
        {"is there an inn in northshire", "I don't know of one in Northshire"},
        {"where can i buy level 45 food", "Cherry Pie"},
        {"what level is sm library", "all of its wings"},
        {"what level is molten core", "raid, for level 60"},
        {"who is the king of stormwind", "Varian"},
        {"who leads the gnomes", "Mekkatorque"},
    };
    AUTO_DB struct db *world = load_the_real_world("a conversation about the real world");
    inquiry.asker = (struct character){.guid = 1, .race = 1, .class_id = 1, .level = 6};
    asker_spot = (struct spot){-9465, 62, 56, 0, 12};
    given_quest(1, 47, false);
    expect_in(ask("what should i do next").text, "Gold Dust Exchange");
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        expect_in(said_to(turns[i][0]), turns[i][1]);
}

TEST(every_shipped_nickname_ruler_and_line_of_lore_is_of_something_in_the_real_world)
{
    AUTO_DB struct db *world = load_the_real_world("checking nicknames and lore");
    struct text strays = {.arena = &test_arena};
    book_lines lines = shipped_book_lines(&test_arena, english());
    FOR_EACH (line, lines) {
        const char *name = text_equal(line->section, "rulers") ? line->value : line->text;
        if (IS_ONE_OF(line->section, "nicknames", "lore", "rulers") &&
            !names_exactly(&test_arena, &inquiry.world->names, name).count)
            text_addf(&strays, "%s; ", name);
    }
    ck_assert_str_eq(text_string(&strays), "");
}
