#include "knowledge/language/lines.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"
#include "core/units.h"
#include "knowledge/language/glossary.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/wording.h"

#include <inttypes.h>
#include <xxhash.h>

static const struct slot *find_slot(const struct slot *slots, const char *name, size_t length)
{
    for (; slots->name; slots++)
        if (strlen(slots->name) == length && strncmp(slots->name, name, length) == 0)
            return slots;
    return NULL;
}

const struct slot *slots_joined(struct arena *arena, const struct slot *first, const struct slot *second)
{
    LIST_OF(struct slot) slots = {0};
    FOR_EACH_UNTIL (slot, first, name)
        LIST_ADD(arena, slots, *slot);
    FOR_EACH_UNTIL (slot, second, name)
        LIST_ADD(arena, slots, *slot);
    LIST_ADD(arena, slots, (struct slot){0});
    return slots.items;
}

static bool can_fill(const char *template, const struct slot *slots)
{
    for (struct brace brace; next_brace(template, &brace); template = brace.end) {
        const struct slot *slot = find_slot(slots, brace.slot, brace.slot_length);
        if (!is_about_us(&brace) && !(slot && slot->value))
            return false;
    }
    return true;
}

const char *line_plain(struct arena *arena, const char *text)
{
    struct text plain = {.arena = arena};
    for (char *rest = text_plain(arena, text); rest;)
        text_add(&plain, strsep(&rest, "|"));
    return text_string(&plain);
}

static const char *value_of(struct arena *arena, const struct slot *slot)
{
    switch (slot->type) {
    case SLOT_WORD:
        return line_word(arena, slot->value);
    case SLOT_COUNT:
        return line_count(arena, slot->amount, slot->value);
    case SLOT_DURATION:
        return line_duration(arena, slot->amount);
    case SLOT_MONEY:
        return line_money(arena, slot->amount);
    default:
        return slot->value;
    }
}

const char *line_fill(struct arena *arena, const char *template, const struct slot *slots)
{
    struct text line = {.arena = arena};
    template = after_proviso(template);
    for (struct brace brace; next_brace(template, &brace); template = brace.end) {
        const char *value = !is_about_us(&brace)
                                ? value_of(arena, find_slot(slots, brace.slot, brace.slot_length))
                            : *brace.slot == 'm' ? addressing_now().me
                                                 : addressing_now().you;
        text_add_bytes(&line, template, (size_t)(brace.start - template));
        text_add(&line, brace.forms ? form_for(arena, &brace, value) : line_plain(arena, local_name(value)));
    }
    text_add(&line, template);
    return text_string(&line);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Walks the templates with a stride that shares no factor with their count, so it meets each once. */
static size_t index_for(const char *topic, struct choice choice, size_t count)
{
    uint64_t hash = XXH64(topic, strlen(topic), choice.seed);
    uint64_t stride = (hash >> 32) % count + 1;
    while (common_divisor(stride, count) != 1)
        stride++;
    return (hash % count + choice.turn % count * stride) % count;
}

string_list wordings_for(struct arena *arena, const char *topic, string_list conditions,
                         const struct slot *slots)
{
    string_list usable = {0}, for_role = {0};
    const struct topic *found = topic_named(topic);
    if (!found) {
        error_defer("there is no topic '%s'", topic);
        return usable;
    }
    FOR_EACH (promised, found->slots)
        if (!find_slot(slots, *promised, strcspn(*promised, "?")))
            error_defer("[%s] was not given its slot {%s}", topic, *promised);
    FOR_EACH (template, found->templates) {
        string_list *list = proviso_has_role(*template) ? &for_role : &usable;
        if (proviso_holds(*template, conditions) && can_fill(after_proviso(*template), slots))
            LIST_ADD(arena, *list, *template);
    }
    if (!usable.count && !for_role.count)
        error_defer("[%s] has no wording for the slots that are known", topic);
    return for_role.count ? for_role : usable;
}

const char *line_for(struct arena *arena, const char *topic, struct choice choice, const struct slot *slots)
{
    string_list usable = wordings_for(arena, topic, choice.conditions, slots);
    return usable.count ? line_fill(arena, usable.items[index_for(topic, choice, usable.count)], slots) : "";
}

const char *line_count(struct arena *arena, int64_t count, const char *noun)
{
    return line_for(arena,
                    arena_printf(arena, "count.%s.%s", text_key(arena, noun), count == 1 ? "one" : "many"),
                    (struct choice){0}, SLOTS({"number", arena_printf(arena, "%" PRId64, count)}));
}

const char *line_duration(struct arena *arena, int64_t milliseconds)
{
    const char *unit;
    int64_t count = duration_in_largest_unit(MAX(milliseconds, SECOND), &unit);
    return line_count(arena, count, unit);
}

const char *line_money(struct arena *arena, int64_t copper)
{
    static const struct {
        int64_t size;
        const char *topic;
    } coins[] = {{GOLD, "money.gold"}, {SILVER, "money.silver"}, {1, "money.copper"}};
    struct text words = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(coins); copper %= coins[i++].size) {
        if (copper < coins[i].size && (words.length || coins[i].size > 1))
            continue;
        text_add(&words, words.length && !language_now()->is_unspaced ? " " : "");
        text_add(&words, line_for(arena, coins[i].topic, (struct choice){0},
                                  SLOTS({"number",
                                         arena_printf(arena, "%" PRId64, MAX(copper, 0) / coins[i].size)})));
    }
    return text_string(&words);
}

const char *line_word_for(struct arena *arena, const char *english, const char *who)
{
    const char *topic = arena_printf(arena, "word.%s", text_key(arena, english));
    return topic_named(topic) ? line_for(arena, topic, (struct choice){0}, SLOTS({"who", who ? who : ""}))
                              : english;
}

const char *line_word(struct arena *arena, const char *english)
{
    return line_word_for(arena, english, NULL);
}

const char *line_agreed(struct arena *arena, const char *text, const char *who)
{
    struct text agreed = {.arena = arena};
    for (struct brace brace; next_brace(text, &brace); text = brace.end) {
        bool agrees = after_prefix(brace.slot, "who:");
        text_add_bytes(&agreed, text, (size_t)((agrees ? brace.start : brace.end) - text));
        text_add(&agreed, agrees ? form_for(arena, &brace, who) : "");
    }
    text_add(&agreed, text);
    return text_string(&agreed);
}

string_list line_phrases(struct arena *arena, const char *topic)
{
    string_list phrases = {0};
    language_choices choices = languages_understood(arena);
    FOR_EACH (language, choices) {
        SPEAKING(*language);
        FOR_EACH (phrase, topic_named(topic)->templates)
            LIST_ADD(arena, phrases, *phrase);
    }
    return phrases;
}

/* The length of the one of these that the first `end` bytes end in, or 0. */
static size_t ending_among(const char *text, size_t end, const char *const *endings)
{
    for (; *endings; endings++)
        if (end >= strlen(*endings) && after_prefix(text + end - strlen(*endings), *endings))
            return strlen(*endings);
    return 0;
}

const char *line_sentence(struct arena *arena, const char *text)
{
    const char *trimmed = text_trim(arena_strdup(arena, text));
    size_t end = strlen(trimmed);
    for (size_t closer;
         (closer = ending_among(trimmed, end, STRINGS("\"", "'", ")", "]", "»", "“", "”", " ")));)
        end -= closer;
    return ending_among(trimmed, end, STRINGS(".", "!", "?", "…", "。", "！", "？"))
               ? text
               : arena_printf(arena, "%s%s", trimmed, language_now()->is_unspaced ? "。" : ".");
}
