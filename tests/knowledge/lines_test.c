#include "knowledge/language/lines.h"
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
        for (uint64_t seed = 0; seed < 5; seed++) {
            struct text said = {.arena = &test_arena};
            text_add(&said, "\n");
            for (uint64_t turn = 0; turn < topic->templates.count; turn++) {
                const char *line = line_for(&test_arena, topic->name, (struct choice){seed, turn},
                                            sample_slots(topic, true));
                ck_assert_msg(!strstr(said.bytes, format("\n%s\n", line)),
                              "%s repeats, so a template is doubled or uses an undeclared slot: %s",
                              topic->name, line);
                ck_assert_msg(!strpbrk(line, "{}|") && strlen(line) <= 200, "%s: %s", topic->name, line);
                text_addf(&said, "%s\n", line);
            }
        }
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
