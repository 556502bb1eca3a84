#include "knowledge/answers/doubt.h"

#include "core/text.h"
#include "knowledge/answers/conditions.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"

/* The classifier's score from which a line is taken at its word. Each stray word raises it. */
#define SURE (-0.15)
#define STRAY_WORD 0.25

static bool is_stray(const struct phrasebook *book, const struct question *question,
                     const struct token *token)
{
    enum { GENERAL = 4 }; /* a word in the examples of so many intents belongs to any */
    if (token->kind || strlen(token->word) == 1 || set_has(SMALL_WORDS, hash_of_word(token->word)))
        return false;
    const struct known_word *known = known_word(book, token->word);
    return !known || !(known->suits_any_question || known->intents.count >= GENERAL ||
                       strings_have(known->intents, question->label->intent));
}

static bool is_foreign(const struct phrasebook *book, const struct question *question,
                       const struct token *token)
{
    const struct word *word = &question->words.items[token->at];
    return !known_word(book, token->word) && !is_ordinary(word) && word->length > 2;
}

/* Such as "cap" or "respawn": only questions that we cannot answer have it. */
static bool is_beyond_us(const struct phrasebook *book, const struct token *token)
{
    const struct known_word *known = known_word(book, token->word);
    bool is_answered = false;
    for (size_t i = 0; known && i < known->intents.count; i++)
        is_answered |= !STARTS_WITH(known->intents.items[i], "unknown", "talk.");
    return known && known->uses > 1 && !is_answered && strings_have(known->intents, "unknown");
}

static bool is_the(const struct phrasebook *book, const struct token *token)
{
    return is_listed(token->word, book->language, book->language->the);
}

static bool is_of(const struct phrasebook *book, const struct token *token)
{
    return is_listed(token->word, book->language, book->language->of);
}

/* The token on that side with no mark between, or NULL. */
static const struct token *beside(const struct question *question, const struct token *token, int side)
{
    if (token == (side < 0 ? question->clause.items : &LIST_LAST(question->clause)))
        return NULL;
    return question->words.items[side < 0 ? token->at : token[1].at].gap <= GAP_SPACE ? token + side : NULL;
}

/* Whether the stray word could be a name that we lack, or say which of the things beside it is meant. */
static bool may_narrow(const struct phrasebook *book, const struct question *question,
                       const struct token *token)
{
    const struct token *before = beside(question, token, -1), *after = beside(question, token, 1);

    /* "Young Gristlejaw", and "Moongraze unicorn" for a Moongraze Stag. */
    if ((after && after->kind & (NAMED_THINGS | THING_SERVICE)) ||
        (before && before->mention && before->mention->is_part))
        return true;

    /* Otherwise only at the end of a phrase: "Hogger junior", "in the clouds", "train archaeology". */
    if (!before || (after && !is_stray(book, question, after) && !has_role(book, after->word, "qualifying") &&
                    !has_role(book, after->word, "being")))
        return false;
    bool has_article = is_the(book, before) || is_listed(before->word, book->language, book->language->a);
    const struct token *lead = has_article ? beside(question, before, -1) : before;
    if (before->kind & ~(unsigned)(THING_EARLIER | THING_NUMBER) ||
        (lead && has_role(book, lead->word, "qualifying")))
        return true;
    bool is_subject_named = question->subject && question->subject->to;
    FOR_EACH (other, question->clause)
        is_subject_named |= other->kind == THING_EARLIER;
    return !is_subject_named &&
           (question->subject || has_article || IS_ONE_OF(question->intent, "service", "seller"));
}

/* Whether a word that is seldom in a question, stray or not, is joined to a name so as to make another:
 * "Durn the Thirsty", "the tower of Sunwhisper", "called Weeping". */
static bool alters_a_name(const struct phrasebook *book, const struct question *question,
                          const struct token *token)
{
    enum { COMMON = 12 }; /* "the level of" is no part of a name */
    const struct known_word *known = token->kind ? NULL : known_word(book, token->word);
    if (token->kind || (known && (known->uses >= COMMON || known->suits_any_question)))
        return false;
    const struct token *after = beside(question, token, 1),
                       *owner = after && is_of(book, after) ? beside(question, after, 1) : NULL;
    owner = owner && is_the(book, owner) ? beside(question, owner, 1) : owner;
    if (owner && owner->mention && owner->mention->is_part)
        return true;
    const struct token *before = beside(question, token, -1);
    bool is_joined = false;
    for (; before && (is_the(book, before) || is_of(book, before)); before = beside(question, before, -1))
        is_joined = true;
    return before && ((is_joined && before->kind & WORLD_THINGS) || has_role(book, before->word, "naming"));
}

/* "Shadowclaw keep", "the son of VanCleef" and "demon hunter", though examples have those words too. */
static bool extends_a_name(const struct phrasebook *book, const struct question *question,
                           const struct token *token)
{
    if (token->kind)
        return false;
    const struct token *before = beside(question, token, -1), *after = beside(question, token, 1);
    if (has_role(book, token->word, "prefix")) {
        after = after && is_of(book, after) ? beside(question, after, 1) : after;
        return after && after->kind & (WORLD_THINGS | THING_CLASS);
    }
    if (before && is_the(book, before) && after && after->kind == THING_QUEST && after->mention->is_part)
        return !has_role(book, token->word, "errand"); /* "The Day Watch" */
    if (!before || !(before->kind & WORLD_THINGS))

        return false;
    if (has_role(book, token->word, "suffix"))
        return !(before->kind & (THING_PLACE | THING_DUNGEON)) || before->mention->is_part;
    return before->mention->is_part && !known_word(book, token->word);
}

/* "Brill crypts" is not Brill and the Auchenai Crypts, nor is "emberweave cloth" two things. */
static bool runs_into_a_name(const struct question *question, const struct token *token)
{
    const struct token *before = token->mention ? beside(question, token, -1) : NULL;
    return before && before->mention && before->kind & WORLD_THINGS &&
           (token->mention->is_part || (before->mention->is_part && before->mention->is_loose &&
                                        token->kind & (WORLD_THINGS | THING_GOODS)));
}

const char *doubt_about(struct arena *arena, struct question *question)
{
    const struct phrasebook *book = question->book;
    const char *narrowing = NULL;
    FOR_EACH (token, question->tokens) {
        bool is_inside = is_in_clause(question, token);
        if (token->mention && token->mention->unknown) {
            LIST_ADD(arena, question->strays, narrowing = token->mention->unknown);
            question->has_strange_name = true;
        }

        if (is_inside && runs_into_a_name(question, token))
            narrowing = question->words.items[token->at].plain;

        narrowing =
            is_inside && (alters_a_name(book, question, token) || extends_a_name(book, question, token))
                ? token->word
                : narrowing;
        if (is_inside && !token->kind && is_excluded(question, token) &&
            first_thing(names_exactly(arena, &book->terms, token->word), THING_GOODS | THING_SERVICE))
            narrowing = token->word;
        if (!is_stray(book, question, token) || !(is_inside || is_foreign(book, question, token)))
            continue;
        LIST_ADD(arena, question->strays, token->word);
        question->has_strange_name |= is_foreign(book, question, token);
        narrowing = is_foreign(book, question, token) || is_beyond_us(book, token) ||
                            may_narrow(book, question, token)
                        ? token->word
                        : narrowing;
    }
    if (narrowing)
        return arena_printf(arena, "\"%s\" is not understood", narrowing);
    if (!question->ability)
        return "it lacks its subject, or names something that does not fit";

    /* A part of a far-off name counts as a stray word, and will not do beside another. */
    bool is_guess = question->subject && question->subject->is_part && question->subject->is_loose;
    if (is_guess && question->strays.count)
        return arena_printf(arena, "\"%s\" is not understood", question->strays.items[0]);
    return question->confidence < SURE + STRAY_WORD * (double)(question->strays.count + is_guess)

               ? "it is like none of the examples"
               : NULL;
}
