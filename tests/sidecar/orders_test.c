#include "knowledge/answers/orders.h"
#include "tests/sidecar/fixture.h"

#define LINK "|cffffffff|Hitem:2589:0:0:0:0:0:0:0:12|h[Linen Cloth]|h|r"

static void expect_orders(const char *const *lines, size_t count, bool expected)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(is_bot_order(&test_arena, lines[i]) == expected, "misjudged: %s", lines[i]);
}

TEST(orders_are_known_with_their_arguments_filters_and_prefixes)
{
    static const char *const lines[] = {"stay",
                                        " Stay! ",
                                        "@ranged flee",
                                        "co +aoe",
                                        ".gps",
                                        ".hs news",
                                        ".hs who sells linen",
                                        "who",
                                        "leave",
                                        "quests",
                                        "trainer",
                                        "bank",
                                        "repair",
                                        "repair all",
                                        "co ?",
                                        "nc +loot",
                                        "co +tank assist,-aoe",
                                        "stay close",
                                        "follow me",
                                        "cast frostbolt",
                                        "cast flash heal on me",
                                        "cast Power Word: Shield",
                                        "cast mark of the wild",
                                        "e [item link]",
                                        "s [item link]",
                                        "s gray",
                                        "s *",
                                        "do attack my target",
                                        "give leader",
                                        "tank attack",
                                        "go 10;-20.5;3",
                                        "formation arrow",
                                        "rti cc moon",
                                        "reset botAI",
                                        "talents spec frost pve",
                                        "@group2 @60-70 follow",
                                        "@co=aoe stay",
                                        "#p stats",
                                        "!follow",
                                        "stay\\\\co +aoe",
                                        "queue attack",
                                        "2g 50s"};
    expect_orders(lines, COUNT_OF(lines), true);
    static const char *const with_links[] = {LINK, (LINK LINK " 5"), ("e " LINK), ("bank -" LINK),
                                             ("u " LINK " " LINK)};
    expect_orders(with_links, COUNT_OF(with_links), true);
}

TEST(talk_that_starts_like_an_order_is_not_one)
{
    static const char *const lines[] = {"staying for the boss?",
                                        "do you like the rain?",
                                        "do you like the rain",
                                        "who are you",
                                        "who?",
                                        "go on, tell me more",
                                        "go on",
                                        "go away",
                                        "help me understand",
                                        "help me",
                                        "tell me a story",
                                        "say something",
                                        "talk to me",
                                        "u there?",
                                        "u there",
                                        "r u ok",
                                        "ready?",
                                        "ready for a fight",
                                        "leave me alone",
                                        "stay safe out there",
                                        "follow your heart",
                                        "home is far away",
                                        "cast your mind back",
                                        "drop it",
                                        "share a story",
                                        "use your head",
                                        "drink with me",
                                        "chat with me",
                                        "do tell",
                                        "do",
                                        "attack of the murlocs was awful",
                                        "spell your name",
                                        "@Aldric hello",
                                        "...well then",
                                        ":)",
                                        "+1",
                                        "42",
                                        "",
                                        " ",
                                        "\\",
                                        "@tank",
                                        "привет",
                                        "\xff["};
    expect_orders(lines, COUNT_OF(lines), false);
    ck_assert(!is_bot_order(&test_arena, "do you like my " LINK));
}

TEST(our_questions_are_never_orders)
{
    static const char *const lines[] = {"who sells linen",
                                        ("who sells " LINK),
                                        "who told you that",
                                        "who is my nemesis",
                                        "who gives Wolves Across the Border",
                                        "share news",
                                        "@tank where is the bank"};
    expect_orders(lines, COUNT_OF(lines), false);
}

TEST(addon_data_is_told_from_talk)
{
    static const char *const data[] = {"MeterSync\t^7^x", "MeterSync ^7^x", "BOT\tco ?", "^1^SVersion^N30^^",
                                       "\x01part",        "VER:3:1:enUS",   "{\"hp\":3}"};
    static const char *const talk[] = {
        "hello ^^", "^_^", "^o^ yay", "2^8 is a lot", "meet at 10:30:15", "hi\n", LINK, "ж", ""};
    for (size_t i = 0; i < COUNT_OF(data); i++)
        ck_assert_msg(is_addon_data(data[i]), "%s", data[i]);
    for (size_t i = 0; i < COUNT_OF(talk); i++)
        ck_assert_msg(!is_addon_data(talk[i]), "%s", talk[i]);
}
