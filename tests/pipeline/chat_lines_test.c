#include "pipeline/chat_lines.h"
#include "pipeline/command.h"
#include "pipeline/links.h"
#include "tests/fixtures/fixture.h"

static const char *repeated(const char *part, int times)
{
    struct text text = {.arena = &test_arena};
    while (times-- > 0)
        text_add(&text, part);
    return text_string(&text);
}

TEST(a_line_that_is_too_long_breaks_after_a_sentence)
{
    const char *first = format("%sконец.", repeated("слово ", 15)),
               *second = format("%sвсё.", repeated("ещё ", 20));
    string_list lines = chat_lines(&test_arena, format("%s %s", first, second), NULL);
    ck_assert_uint_eq(lines.count, 2);
    ck_assert_str_eq(lines.items[0], first);
    ck_assert_str_eq(lines.items[1], second);
}

TEST(wherever_a_link_falls_it_is_whole_and_nothing_is_lost)
{
    static const char name[] = "牛油，蜡烛 of Ages";
    struct text links = {.arena = &test_arena};
    links_add_item(&links, 1, 1, name);
    for (int before = 0; before < 300; before++) {
        const char *text = format("%s%s%s%s", repeated("x", before % 3), repeated("字", before / 3), name,
                                  repeated("字", 70));
        string_list lines = chat_lines(&test_arena, text, links.bytes);
        struct text joined = {.arena = &test_arena};
        int with_the_link = 0;
        FOR_EACH (line, lines) {
            ck_assert(strlen(*line) <= LONGEST_LINE && text_is_utf8(*line));
            with_the_link += strstr(*line, name) != NULL;
            text_add(&joined, *line);
        }
        ck_assert_int_eq(with_the_link, 1);
        ck_assert_str_eq(joined.bytes, text);
    }
}
