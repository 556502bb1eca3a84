#include "knowledge/language/fact_words.h"

#include "core/units.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/topics.h"

#include <inttypes.h>

const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story)
{
    const char *variant = !story->doer.name ? ".environment" : story->number > 1 ? ".again" : "";
    const char *topic = arena_printf(arena, "fact.%s%s", fact->kind->name, variant);
    if (!topic_named(topic) && !topic_named(topic = arena_printf(arena, "fact.%s", fact->kind->name)))
        return fact->text ? fact->text : "";

    /* Every version of one fact gets the same wording, so that what changed stands out. */
    struct choice choice = {.turn = (uint64_t)fact->at / 1000};
    const char *where =
        story->place ? line_for(arena, "fact.where", choice, SLOTS({"place", story->place})) : NULL;
    return line_for(
        arena, topic, choice,
        SLOTS({"doer", story->doer.name}, {"object", fact->object.name},
              {"where", where ? arena_printf(arena, " %s", where) : ""},
              {"text", fact->text && !fact->kind->is_quote ? line_word(arena, fact->text) : fact->text},
              {"number", arena_printf(arena, "%" PRId64, story->number)},
              {"kills", line_count(arena, story->number, "kill")},
              {"members", line_count(arena, story->number, "member")},
              {"money", money_words(arena, story->number)}));
}
