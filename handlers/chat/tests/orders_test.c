/* The sidecar's use of the script's classifier, whose own cases are in tests/lua/chat/. */
#include "knowledge/answers/orders.h"
#include "pipeline/control.h"
#include "tests/fixtures/talk.h"

#define NO_PATTERNS \
    (string_list)   \
    {               \
        0           \
    }

TEST(the_scripts_classifier_runs_in_the_sidecar)
{
    ck_assert_int_eq(line_kind_of("who sells linen", NO_PATTERNS), LINE_TALK);
    ck_assert_int_eq(line_kind_of("\xff[", NO_PATTERNS), LINE_TALK);
    ck_assert_int_eq(line_kind_of("@ranged flee", NO_PATTERNS), LINE_ORDER);
    ck_assert_int_eq(line_kind_of("<DBM> Pull in 5 sec", NO_PATTERNS), LINE_REPORT);
}

TEST(a_row_that_is_not_talk_gets_no_reply_or_memory)
{
    static const char *const lines[] = {"Asked Grub for Combat-Strategies.", "co ,?", "focus heal",
                                        "1. Grub 12034 (310.2, 41.0%)", "Pawn says: Grub, upgrade!"};
    set_setting("chat.not_talk", "lorem | pawn says: *");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        ck_assert_str_eq(whisper("Grub", lines[i]), "");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_memories");
    ck_assert_str_ne(whisper("Grub", "Asked Grub for directions, but he was lost too."), "");
}

TEST(the_admins_patterns_reach_the_script_and_a_shorter_list_ends_early)
{
    static const char rows[] =
        "SELECT value FROM hearsay_control WHERE name LIKE 'script.not_talk.%' ORDER BY name";
    set_setting("chat.not_talk", "a * | | b's «c» | d");
    must(control_publish_settings(db, &settings, NOON));
    expect_sql("a *\nb's «c»\nd\n", rows);
    set_setting("chat.not_talk", "e");
    must(control_publish_settings(db, &settings, NOON));
    expect_sql("e\n\nd\n", rows);
}

static const char *refusal_of(const char *patterns)
{
    int r =
        settings_assign(&test_arena, &settings, SETTING_NAMED(chat, not_talk), patterns, FROM_FILE, "file:1");
    return r < 0 ? error_message() : "taken";
}

TEST(patterns_have_limits)
{
    struct text forty = {.arena = &test_arena};
    for (int i = 0; i < 40; i++)
        text_addf(&forty, "%d|", i);
    expect_in(refusal_of(text_string(&forty)), "taken");
    expect_in(refusal_of(format("%sx", text_string(&forty))), "more than 40 patterns");
    expect_in(refusal_of(format("%0255d", 1)), "taken");
    expect_in(refusal_of(format("%0256d", 1)), "longer than 255 bytes");
    expect_in(refusal_of("a | * *"), "file:1: chat.not_talk: '* *' would match all talk");
    expect_in(refusal_of("\xff"), "not UTF-8");
}
