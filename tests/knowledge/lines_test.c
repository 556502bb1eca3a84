#include "knowledge/language/lines.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/texts.h"
#include "tests/fixtures/fixture.h"

/* Each of a topic's slots, as <name>; without `optional`, those that may be unknown are. */
static const struct slot *sample_slots(const struct topic *topic, bool optional)
{
    LIST_OF(struct slot) slots = {0};
    FOR_EACH (declared, topic->slots) {
        const char *name = arena_copy(&test_arena, *declared, strcspn(*declared, "?"));
        bool known = optional || !strchr(*declared, '?');
        LIST_ADD(&test_arena, slots, (struct slot){name, known ? format("<%s>", name) : NULL});
    }
    LIST_ADD(&test_arena, slots, (struct slot){0});
    return slots.items;
}

TEST(every_template_is_used_once_before_any_repeats)
{
    const topic_list *topics = line_topics();
    ck_assert_uint_gt(topics->count, 20);
    FOR_EACH (topic, *topics) {
        size_t plain =
            wordings_for(&test_arena, topic->name, (string_list){0}, sample_slots(topic, true)).count;
        struct text said = {.arena = &test_arena};
        text_add(&said, "\n");
        for (uint64_t turn = 0; turn < plain; turn++) {
            const char *line =
                line_for(&test_arena, topic->name, (struct choice){plain, turn}, sample_slots(topic, true));
            ck_assert_msg(!strstr(said.bytes, format("\n%s\n", line)), "%s repeats: %s", topic->name, line);
            text_addf(&said, "%s\n", line);
        }
    }
}

/* As a realm's own files are read: for unknown slots and conditions, and for a wording that always applies.
 */
TEST(the_shipped_lines_would_pass_as_a_realms_own)
{
    struct text all = {.arena = &test_arena};
    FOR_EACH (topic, *line_topics()) {
        text_addf(&all, "[%s]\n", topic->name);
        FOR_EACH (wording, topic->templates)
            text_addf(&all, "%s\n", *wording);
    }
    must(texts_load(text_folder_with("lines/all.txt", all.bytes), "character", "English"));
}

TEST(every_speech_fits_in_a_line_of_chat)
{
    FOR_EACH (topic, *line_topics()) {
        FOR_EACH (wording, topic->templates) {
            const char *line = line_fill(&test_arena, *wording, sample_slots(topic, true));
            for (const char *end; line; line = end ? end + strlen(" // ") : NULL) {
                end = strstr(line, " // ");
                ck_assert_msg((end ? (size_t)(end - line) : strlen(line)) <= 200, "%s: %s", topic->name,
                              line);
            }
        }
    }
}

TEST(a_topic_for_players_has_the_slots_of_the_one_that_it_stands_for)
{
    FOR_EACH (topic, *line_topics()) {
        const char *name = after_prefix(topic->name, "player.");
        ck_assert_msg(!name || topic_named(name), "%s stands for nothing", topic->name);
        for (size_t i = 0; name && i < topic->slots.count; i++)
            ck_assert_msg(strings_have(topic_named(name)->slots, topic->slots.items[i]), "%s: %s",
                          topic->name, topic->slots.items[i]);
    }
}

static const struct {
    const char *wording;
    bool holds;
} provisos[] = {{"Hi.", true},
                {"{if dwarf} Hi.", true},
                {"{if dwarf priest} Hi.", true},
                {"{if dwarf mage} Hi.", false},
                {"{if orc/dwarf mage/priest/druid} Hi.", true},
                {"{if orc/troll priest} Hi.", false},
                {"{if  dwarf  priest } Hi.", true},
                {"{if dwar} Hi.", false}};

TEST_EACH(a_wording_applies_if_all_of_its_conditions_do, COUNT_OF(provisos))
{
    const char *held[] = {"dwarf", "priest"};
    ck_assert_int_eq(proviso_holds(provisos[_i].wording, (string_list){held, 2, 2}), provisos[_i].holds);
    ck_assert_str_eq(line_fill(&test_arena, provisos[_i].wording, NO_SLOTS), "Hi.");
}

TEST(only_a_whole_condition_makes_a_wording_fleeting)
{
    ck_assert(proviso_is_fleeting("{if dwarf friend/cold} Hi."));
    ck_assert(proviso_is_fleeting("{if dwarf zone:westfall} Hi."));
    ck_assert(!proviso_is_fleeting("{if voice:friendly temperament:cold} Hi, friend."));
    ck_assert(!proviso_is_fleeting("Hi, friend."));
}

TEST(a_condition_that_could_never_hold_is_refused)
{
    static const char *const conditions[] = {"Priest", "priest / paladin", "zone:Elwynn", "voice:gruf",
                                             "as:i",   "your:horde"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        ck_assert_int_lt(
            texts_load(text_folder_with("lines/a.txt", format("[+react.idle]\n{if %s} Hm.\n", conditions[i])),
                       "character", "English"),
            0);
        expect_in(error_message(), "a.txt:2: ");
    }
}

TEST(every_topic_can_do_without_what_may_be_unknown)
{
    const topic_list *topics = line_topics();
    FOR_EACH (topic, *topics)
        ck_assert_str_ne(line_for(&test_arena, topic->name, (struct choice){0}, sample_slots(topic, false)),
                         "");
}

/* The fact that a line exists to carry, whichever wording comes up. */
static const struct {
    const char *topics, *slot;
} essentials[] = {
    {"bounty.posted", "{creature}"},
    {"bounty.posted", "{reward}"},
    {"bounty.collected", "{creature}"},
    {"bounty.collected", "{hunter}"},
    {"grudge.", "{rival}"},
    {"scene.rumor.", "{story}"},
    {"general.rumor", "{story}"},
    {"townsfolk.", "{story}"},
    {"react.death.again", "{nth}"},
    {"grudge.rung", "{rank}"},
    {"wipe.cause.c", "{killer}"},
    {"wipe.pace.", "{seconds}"},
    {"wipe.trend.faster", "{previous}"},
    {"wipe.trend.slower", "{number}"},
    {"wipe.trend.skipped", "{skipped}"},
};

TEST_EACH(no_wording_leaves_out_the_point, COUNT_OF(essentials))
{
    needs_handler("bounty");
    size_t checked = 0;
    const topic_list *topics = line_topics();
    FOR_EACH (topic, *topics) {
        if (strncmp(topic->name, essentials[_i].topics, strlen(essentials[_i].topics)) != 0)
            continue;
        FOR_EACH (template, topic->templates)
            expect_in(*template, essentials[_i].slot);
        checked++;
    }
    ck_assert_uint_gt(checked, 0);
}
