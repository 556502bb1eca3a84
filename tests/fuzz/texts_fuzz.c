/* A realm's own lines and traits. Each input is read as both, and whatever is accepted is then used. */
#include "knowledge/language/lines.h"
#include "knowledge/language/topic_files.h"
#include "knowledge/language/traits.h"
#include "tests/fuzz/fuzz.h"

static topic_list shipped;

void fuzz_begin(void)
{
    static struct arena forever;
    shipped = shipped_topics(&forever, english());
}

/* With every slot unknown that may be, which leaves it the fewest wordings. */
static void speak(struct arena *arena, const struct topic *topic)
{
    LIST_OF(struct slot) slots = {0};
    FOR_EACH (slot, topic->slots)
        LIST_ADD(arena, slots,
                 (struct slot){arena_copy(arena, *slot, strcspn(*slot, "?")),
                               strchr(*slot, '?') ? NULL : "Gor|mak {the}\nBold"});
    LIST_ADD(arena, slots, (struct slot){0});
    for (uint64_t turn = 0; turn < MIN(topic->templates.count, 4); turn++) {
        const char *line = line_for(arena, topic->name, (struct choice){.turn = turn}, slots.items);
        EXPECT(is_plain_line(line, SIZE_MAX) && !strchr(line, '|'));
    }
}

static void read_as_lines(struct arena *arena, const char *bytes, size_t length)
{
    const char *path = fuzz_file(arena, "lines/own.txt", bytes, length);
    topic_list topics;
    if (is_refusal(topics_read(arena, english(), arena_printf(arena, "%s/lines", fuzz_folder), &topics))) {
        EXPECT(strstr(error_message(), path));
        return;
    }
    EXPECT(topics.count >= shipped.count);
    topics_use(topics, false);
    /* The realm's own come first, and are the ones that the input names. */
    for (size_t i = 0; i < topics.count && strcasestr(bytes, topics.items[i].name); i++)
        speak(arena, &topics.items[i]);
    topics_use(shipped, false);
}

static void read_as_traits(struct arena *arena, const char *bytes, size_t length)
{
    const char *path = fuzz_file(arena, "traits/temperament.txt", bytes, length);
    if (is_refusal(traits_load(english(), arena_printf(arena, "%s/traits", fuzz_folder)))) {
        EXPECT(strstr(error_message(), path));
        return;
    }
    FOR_EACH (trait, *traits_of_kind(TEMPERAMENT)) {
        EXPECT(trait_with_key(TEMPERAMENT, trait->key) == trait);
        EXPECT(*trait->label && is_plain_line(trait->label, SIZE_MAX));
        EXPECT(is_plain_line(trait->card, SIZE_MAX) && text_words(trait->card) <= 20);
        EXPECT(trait->quirks.inflates + trait->quirks.misplaces + trait->quirks.misblames <= 100);
    }
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    read_as_lines(arena, bytes, length);
    read_as_traits(arena, bytes, length);
}
