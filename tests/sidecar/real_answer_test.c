/* Answers from the real game data. */
#include "tests/sidecar/asking.h"

TEST(a_human_in_goldshire_gets_real_rows_or_none)
{
    static const struct exchange exchanges[] = {
        {"hey borin where should i quest", "The Fargodeep Mine,"},
        {"who gives kobold camp clenaup pls", "Marshal McBride"},
        {"where does the people's militia start", "Gryan Stoutmantle"},
        {"who gives the quest are we there, yeti?", "Umi Rumplesnicker"},
        {"where do i turn in |cffffff00|Hquest:176:11|h[Wanted:  \"Hogger\"]|h|r ?", "Marshal Dughan"},
        {"who gives kobold", "?"},
        {"who gives the quest slay the purple dinosaur", ""},
        {"wheres hoger", "Hogger"},
        {"where's marshal dugan, borin?", "Marshal Dughan"},
        {"where is dughan", "Marshal Dughan"},
        {"can you tell me where i can find mr. smite", "Mr. Smite"},
        {"where is vol jin", "Vol'jin"},
        {"where is marshal", "?"},
        {"where is ratchet", ""},
        {"where is waldo", ""},
        {"where is marshal duncan", ""},
        {"where is hogger junior", ""},
        {"where is spider man", ""},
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
        {"who sells arrows", "?"},
        {"who sells silver bear", ""},
        {"what drops cruel barb", "Edwin VanCleef"},
        {"what drops the sword of a thousand truths", ""},
    };
    AUTO_DB struct db *world = load_the_real_world("questions about the real world");
    if (!world)
        return;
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
