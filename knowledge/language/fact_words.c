#include "knowledge/language/fact_words.h"

#include "core/units.h"
#include "knowledge/language/lines.h"

#include <inttypes.h>

/* The condition of the wordings that suit this telling, or NULL. */
static const char *role_in(const struct fact *fact, const struct story *story, struct telling telling)
{
    uint64_t doer = story->doer.persona, object = fact->object.persona;
    bool i_did = doer && doer == telling.speaker, you_did = doer && doer == telling.listener;
    bool to_me = object && object == telling.speaker, to_you = object && object == telling.listener;
    if (telling.took_part)
        return you_did == to_you || (you_did && object) ? "as:with" : "as:we";
    if (i_did)
        return to_you ? "as:i-you" : "as:i";
    if (you_did)
        return to_me ? "as:you-me" : "as:you";
    return to_me ? "as:me" : to_you ? "as:at-you" : NULL;
}

bool took_part_in(const struct fact *fact, uint64_t persona)
{
    return ids_have(fact->party, persona) || ids_have(fact->fallen, persona);
}

const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story)
{
    return fact_told(arena, fact, story, (struct telling){0});
}

const char *fact_told(struct arena *arena, const struct fact *fact, const struct story *story,
                      struct telling telling)
{
    const char *variant = text_equal(fact->text, WITH_PARTY) ? ".party"
                          : !story->doer.name                ? ".environment"
                          : story->number > 1                ? ".again"
                                                             : "";
    const char *topic = arena_printf(arena, "fact.%s%s", fact->kind->name, variant);
    if (!topic_named(topic) && !topic_named(topic = arena_printf(arena, "fact.%s", fact->kind->name)))
        return fact->text ? fact->text : "";

    /* Every version of one fact gets the same wording, so that what changed stands out. */
    const char *role = role_in(fact, story, telling);
    struct choice choice = {.turn = (uint64_t)fact->at / 1000, .conditions = {&role, role != NULL, 1}};
    const char *where =
        story->place ? line_for(arena, "fact.where", choice, SLOTS({"place", story->place})) : NULL;
    return line_for(
        arena, topic, choice,
        SLOTS({"doer", story->doer.name}, {"object", fact->object.name},
              {"where",
               where ? arena_printf(arena, "%s%s", language_now()->is_unspaced ? "" : " ", where) : ""},
              {"text", fact->text && !fact->kind->is_quote
                           ? line_word_for(arena, fact->text, story->doer.name)
                           : fact->text},
              {"number", arena_printf(arena, "%" PRId64, story->number)},
              {"kills", line_count(arena, story->number, "kill")},
              {"members", line_count(arena, story->number, "member")},
              MONEY_SLOT("money", money_as_said(story->number))));
}
