#include "sidecar/talk/judgement.h"
#include "sidecar/talk/tidy/tidy.h"
#include "tests/fixtures/fixture.h"

static const struct voices aldric = {.speaker = "Aldric"};

static const struct {
    const char *reply, *line;
} replies[] = {
    {"Aye.\r\nThis way.", "Aye."},
    {"Aye.\\r\\nThis way.", "Aye."},
    {" \tAye.\x01\xc2\xa0 This way. ", "Aye. This way."},
    {"Bad \xff\xc3 bytes", "Bad bytes"},

    {"<think>\n</think>Hail", "Hail"},
    {"<think>\\n</think>Hail", "Hail"},
    {"\\u003cthink\\u003e\\n\\u003c/think\\u003eHail", "Hail"},
    {"\\\\u003Cthink\\\\u003E hm \\\\u003C\\/think\\\\u003EHail", "Hail"},
    {"&lt;think&gt;hm&lt;/think&gt;Hail", "Hail"},
    {"The user greets me.\n</think>\n\nHail", "Hail"},
    {"<THINKING>a <think>b</think> c</THINKING>Hail", "Hail"},
    {"<think>a</think>Hail<reasoning effort=\"low\">b</reasoning>, friend", "Hail, friend"},
    {"[THINK]hm[/THINK]Hail", "Hail"},
    {"◁think▷hm◁/think▷Hail", "Hail"},
    {"<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Hail<|return|>",
     "Hail"},
    {"I think, therefore I flee.", "I think, therefore I flee."},

    {"*spits* Move on.", "Move on."},
    {"Move on. *spits*", "Move on."},
    {"Move on *spits*", "Move on"},
    {"*Draws her blade slowly.* Move on.", "Move on."},
    {"*scowls* move on", "move on"},
    {"**sighs** Move on.", "Move on."},
    {"Well, *sighs*, move on.", "Well, move on."},
    {"Aye. *eyes the road* Move on. *adjusts his", "Aye. Move on."},
    {"(sighs) Move on. [laughs]", "Move on."},
    {"_nods_ Move on.", "Move on."},
    {"Move on. (Note: I kept this short.)", "Move on."},
    {"I *said* move on.", "I said move on."},
    {"It *looks* safe.", "It looks safe."},
    {"That was *mine*.", "That was mine."},
    {"*Never* again.", "Never again."},
    {"Go on (if you dare).", "Go on (if you dare)."},
    {"[Linen Cloth] is cheap.", "[Linen Cloth] is cheap."},

    {"**Brenna Tallow** sells `bread`, _cheap_.", "Brenna Tallow sells bread, cheap."},
    {"```text\nHail\n```", "Hail"},
    {"## Hail\n---\n> Well met.\n- Sit.\n* Eat.", NULL},
    {"See [the inn](http://example.invalid/inn).", "See the inn."},
    {"Hail 😀👍🏽, friend ⚔️", "Hail, friend"},
    {"It’s “fine”… mostly—I hope.", "It's \"fine\"... mostly - I hope."},
    {"Grüße, señor. Привет. 你好。", "Grüße, señor. Привет. 你好。"},

    {"Hail<|im_end|>\n<|im_start|>user\nMore!", "Hail"},
    {"<|im_start|>assistant\nHail<|im_", "Hail"},
    {"<s><b>Hail</b></s>", "Hail"},
    {"3 < 4 and 5 > 4", "3 < 4 and 5 > 4"},
    {"|cffffffff|Hitem:2589:0|h[Linen Cloth]|h|r for sale | cheap", "[Linen Cloth] for sale cheap"},
    {"Hail, $N.$BWell met, $gsir:madam;.", "Hail."},
    {".gm on", "gm on"},
    {"...well.", "well."},
    {" ! / @tank flee", "tank flee"},
    {"Aldric: \".die\"", "die"},

    {"Aldric: Hail.", "Hail."},
    {"**Aldric:** *nods* \"Hail.\"", "Hail."},
    {"[aldric] (gruffly): Hail.", "Hail."},
    {"Aldric says, \"Hail.\"", "Hail."},
    {"\"Aldric: Hail.\"", "Hail."},
    {"“Aye.” *spits* “Move on.”", NULL},
    {"'Hail, it's me.'", "Hail, it's me."},
    {"'Tis cold.", "'Tis cold."},
    {"\"Ask about \"Rats\" there.\"", "Ask about \"Rats\" there."},
    {"\"Rats\" comes before \"More Rats\"", "\"Rats\" comes before \"More Rats\""},
    {"Listen: it rains.", "Listen: it rains."},
};

TEST(a_reply_becomes_a_line_of_chat)
{
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        ck_assert_pstr_eq(tidy_line(&test_arena, replies[i].reply, &aldric), replies[i].line);
}

TEST(a_reply_with_nothing_to_say_is_refused_with_its_cause)
{
    static const char *const refused[][2] = {
        {"<think>The user wants", "never closed"},
        {"Hail <thinking>but", "never closed"},
        {"<think>a</think>Hail<think", "never closed"},
        {"\\u003cthink\\u003eHail", "never closed"},
        {"", "nothing"},
        {"<think>Hail</think>", "nothing"},
        {"*spits*", "nothing"},
        {"😀 ...", "nothing"},
        {"Aldric:", "nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        error_set("no cause");
        ck_assert_pstr_eq(tidy_line(&test_arena, refused[i][0], &aldric), NULL);
        expect_in(error_message(), refused[i][1]);
    }
}

TEST(a_scene_or_mail_keeps_its_lines_and_paragraphs)
{
    ck_assert_str_eq(
        tidy_text(&test_arena, "\n**Ann:** *waves* Hail.\r\n*They sit.*\nBo: Aye.\n\n\n\n.Farewell\n"),
        "Ann: Hail.\nBo: Aye.\n\nFarewell");
}

static const char *repeated(const char *piece, int times)
{
    struct text text = {.arena = &test_arena};
    while (times--)
        text_add(&text, piece);
    return text_string(&text);
}

TEST(a_long_line_is_cut_after_a_sentence_a_word_or_a_character)
{
    ck_assert_str_eq(tidy_line(&test_arena, repeated("ж", 200), &aldric), repeated("ж", 127));
    ck_assert_str_eq(tidy_line(&test_arena, repeated("a", 255), &aldric), repeated("a", 255));
    ck_assert_str_eq(tidy_line(&test_arena, repeated("onward ", 50), &aldric),
                     format("%sonward", repeated("onward ", 35)));
    ck_assert_str_eq(tidy_line(&test_arena, repeated("It rains on us all. ", 20), &aldric),
                     format("%sIt rains on us all.", repeated("It rains on us all. ", 11)));
}

TEST(any_reply_gives_a_safe_line_or_none)
{
    static const char *const pieces[] = {
        "<think>", "</think>", "<|",     "|>",    "<",
        ">",       "|",        "|c",     "|H",    "|h",
        "$",       "$g",       "*",      "**",    "_",
        "(",       ")",        "[",      "]",     "\\",
        "\\u00",   "7c",       "\\n",    "\n",    "\r",
        "\t",      " ",        " ",      ".",     "!",
        "/",       "@",        "\"",     "'",     ":",
        ";",       ",",        "`",      "```",   "ж",
        "😀",       "\xe2\x80", "Aldric", "sighs", "a long and winding road it is, and a wet one too",
        "&lt;",    "。"};
    uint64_t seed = 5;
    int spoken = 0;
    for (int round = 0; round < 5000; round++) {
        AUTO_ARENA struct arena arena = {0};
        struct text reply = {.arena = &arena};
        for (int count = round % 80; count > 0; count--) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            text_add(&reply, pieces[(seed >> 33) % COUNT_OF(pieces)]);
        }
        const char *line = tidy_line(&arena, text_string(&reply), &aldric);
        if (!line)
            continue;
        spoken++;
        ck_assert_msg(text_is_utf8(line) && strlen(line) <= 255 && !strpbrk(line, "|$*\n\r\t") &&
                          !strchr(".!/@ ", *line),
                      "%s gives %s", reply.bytes, line);
    }
    ck_assert_int_gt(spoken, 1000);
}

TEST(a_report_that_is_far_too_long_is_refused_before_it_is_checked)
{
    struct model_call model_call = {.arena = &test_arena, .text = repeated("99 wolves. ", 5000)};
    struct request request = {.purpose = PURPOSE_REPORT, .command.text = "Wren fell to a wolf."};
    struct wording wording = judge_reply(&model_call, &settings, lexicon_new(&test_arena, NULL), &request,
                                         &(struct prompt){.given = "", .system = ""});
    ck_assert_str_eq(wording.outcome, "rejected: over twice as long as the report");
}
