#include "knowledge/answers/conditions.h"

#include "knowledge/answers/abilities.h"

static bool plays(const struct question *question, const struct token *token, const char *role)
{
    return !token->kind && has_role(question->book, token->word, role);
}

/* The tables that we read have only the normal mode. */
static bool lacks_heroic_mode(const struct question *question)
{
    const struct thing *dungeon = thing_asked(question, THING_DUNGEON);
    return (dungeon && !dungeon->dungeon->heroic_level && !dungeon->dungeon->is_raid) ||
           IS_ONE_OF(question->intent, "loot", "dropper") ||
           (text_equal(question->intent, "level") && thing_asked(question, THING_CREATURE));
}

bool has_unheeded_condition(const struct inquiry *inquiry)
{
    const struct question *question = &inquiry->question;
    const char *intent = question->intent;

    /* What players pay is not known. */
    const struct thing *service = thing_asked(question, THING_SERVICE);
    if (service && question->ability->subject & THING_ITEM && text_equal(service->name, "auction"))
        return true;

    /* These are chosen to suit the asker, and in no other way. */
    bool is_advice = IS_ONE_OF(intent, "advice", "dailies", "zone", "dungeon", "heroics", "raids");
    bool is_shopping = IS_ONE_OF(intent, "seller", "price");
    bool is_of_bosses = IS_ONE_OF(intent, "bosses", "first_boss", "last_boss");
    bool is_for_a_side =
        is_advice || is_shopping || service || IS_ONE_OF(intent, "service", "route", "mount");
    return (question_has(question, "heroic") && lacks_heroic_mode(question)) ||
           (is_for_a_side &&
            question_has(question, faction_of(inquiry->asker.race) == HORDE ? "alliance" : "horde")) ||
           ((is_advice || is_shopping || is_of_bosses) && question_has(question, "ranking")) ||
           (thing_asked(question, THING_GOODS) && question_has(question, "sizing")) ||
           (is_of_bosses && question_has(question, "ordinal")) ||
           (text_equal(intent, "advice") && question_has(question, "purpose"));
}

bool is_a_count(const struct question *question, const struct mention *number)
{
    FOR_EACH (token, question->tokens) {
        if (!token->mention || token->kind != THING_NUMBER || token->mention->from != number->from ||
            !number->to)
            continue;
        const struct token *before = token > question->tokens.items ? token - 1 : NULL;
        const struct token *after = token < &LIST_LAST(question->tokens) ? token + 1 : NULL;
        if (before && plays(question, before, "level"))
            return false;
        return (before && plays(question, before, "company")) ||
               (after && (plays(question, after, "counted") || after->kind & (THING_ITEM | THING_GOODS)));
    }
    return false;
}

bool is_excluded(const struct question *question, const struct token *token)
{
    bool is_flight = plays(question, token, "flying") ||
                     (token->kind == THING_SERVICE && text_equal(question->intent, "route"));
    while (token > question->tokens.items && question->words.items[token->at].gap <= GAP_SPACE) {
        token--;
        if (plays(question, token, "excluding") || (is_flight && plays(question, token, "lacking")))
            return true;
        if (!plays(question, token, "linking"))
            break;
    }
    return false;
}

bool names_a_wing(const struct question *question)
{
    const struct mention *subject = question->subject;
    for (size_t at = subject ? subject->from : 0;
         subject && subject->kind == THING_DUNGEON && at < subject->to; at++)
        if (has_role(question->book, question->words.items[at].plain, "wing"))
            return true;
    return false;
}
