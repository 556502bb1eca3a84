/* Chooses among a line's readings and their intents, and decides whether that is sure enough to answer. */
#include "knowledge/answers/question.h"

#include <math.h>

#include "knowledge/answers/binding.h"
#include "knowledge/answers/mentions.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"

/* The classifier's scores. */
#define SURE (-0.5)
#define POSSIBLE (-0.8)
#define STRAY_WORD 0.12 /* each raises the bar by this */

/* In nats, for weighing one reading against another. */
#define PER_POINT_OF_SCORE 5.0
#define UNBOUND 4.0

enum { INTENTS_TRIED = 3, MOST_RIVALS = 3 };

static bool is_small_talk(const char *intent)
{
    return STARTS_WITH(intent, "talk.");
}

const char *question_name(const struct question *question)
{
    return question->aim == ASKS ? question->intent : "none";
}

const struct thing *thing_asked(const struct question *question, unsigned kinds)
{
    if (question->subject && question->subject->kind & kinds)
        return question->subject->things.items;
    FOR_EACH (mention, question->qualifiers)
        if (mention->kind & kinds)
            return mention->things.items;
    return NULL;
}

thing_list things_asked(struct arena *arena, const struct question *question)
{
    thing_list things = {0};
    if (question->subject && question->subject->things.count)
        LIST_ADD(arena, things, question->subject->things.items[0]);
    FOR_EACH (mention, question->qualifiers)
        if (mention->things.count)
            LIST_ADD(arena, things, mention->things.items[0]);
    return things;
}


const char *question_heading(struct arena *arena, const struct question *question)
{
    return question->term ? arena_printf(arena, "%s %s", question->intent, question->term) : question->intent;
}

bool is_missed(const struct question *question)
{
    return question->doubt || question->aim == ASKS_BEYOND;
}

bool question_has(const struct question *question, const char *role)
{
    FOR_EACH (token, question->tokens)
        if (has_role(phrasebook(), token->word, role))
            return true;
    return false;
}

/* How unlike the label's examples it is to name things of these kinds. */
static double cost_of_kinds(const struct label *label, token_list tokens)
{
    double named = 1, cost = 0;
    for (int kind = 0; kind < THING_KINDS; kind++)
        named += 1 << kind & NAMED_THINGS ? label->with_kind[kind] : 0;
    FOR_EACH (token, tokens)
        if (token->kind & NAMED_THINGS)
            cost -= 0.6 * log((label->with_kind[__builtin_ctz(token->kind)] + 0.5) / named);
    return cost;
}

static bool is_stray(const struct phrasebook *book, const struct question *question, const struct token *token)
{
    enum { GENERAL = 4 }; /* a word in the examples of so many intents belongs to any */
    const struct known_word *known = token->kind ? NULL : known_word(book, token->word);
    return !token->kind && (!known || !(known->roles.count || known->intents.count >= GENERAL || strings_have(known->intents, question->intent)));
}

/* Whether the stray word could be a name that we lack, or say which of the things beside it is meant. */
static bool may_narrow(const struct phrasebook *book, const struct question *question, const struct token *token)
{
    const struct word *word = &question->words.items[token->at];
    if (!known_word(book, token->word) && !is_ordinary(word) && word->length > 2)
        return true;
    const struct token *first = question->tokens.items, *before = token > first ? token - 1 : NULL;
    if (before && before > first && IS_ONE_OF(before->word, "the", "a", "an"))
        before--;
    const struct token *after = token < &LIST_LAST(question->tokens) && word[1].gap <= GAP_SPACE ? token + 1 : NULL;
    unsigned narrowed = NAMED_THINGS | THING_SERVICE;
    if ((before && before == token - 1 && word->gap <= GAP_SPACE && before->kind & WORLD_THINGS) || (after && after->kind & narrowed))
        return true;
    return (before && has_role(book, before->word, "qualifying")) || (question->subject && !question->subject->to);
}

/* NULL if there is none. */
static const char *doubt_about(struct arena *arena, struct question *question)
{
    const struct phrasebook *book = phrasebook();
    const char *narrowing = NULL;
    FOR_EACH (token, question->tokens) {
        if (!is_stray(book, question, token))
            continue;
        LIST_ADD(arena, question->strays, token->word);
        narrowing = may_narrow(book, question, token) ? token->word : narrowing;
    }
    if (narrowing)
        return arena_printf(arena, "\"%s\" is not understood", narrowing);
    if (!question->ability)
        return "it lacks its subject, or names something that does not fit";
    return question->confidence < SURE + STRAY_WORD * (double)question->strays.count ? "it is like none of the examples" : NULL;
}

struct candidate {
    struct question question;
    double cost;
};

typedef LIST_OF(struct candidate) candidate_list;

static void add_candidates(const struct inquiry *inquiry, word_row words, struct reading reading, candidate_list *candidates)
{
    const struct phrasebook *book = phrasebook();
    float *scores = classifier_scores(inquiry->arena, &book->classifier, reading.tokens);
    for (int tried = 0; tried < INTENTS_TRIED; tried++) {
        size_t best = 0;
        for (size_t i = 1; i < book->labels.count; i++)
            best = scores[i] > scores[best] ? i : best;
        const struct label *label = &book->labels.items[best];
        struct question question = {ASKS, label->intent, label->term, .words = words, .tokens = reading.tokens, .confidence = scores[best]};
        double cost = reading.cost + cost_of_kinds(label, reading.tokens) - PER_POINT_OF_SCORE * fmin(scores[best], 0.5);
        if (is_small_talk(label->intent) || text_equal(label->intent, "unknown"))
            question.aim = is_small_talk(label->intent) ? CHATS : ASKS_BEYOND;
        else if (!question_bind(inquiry, &question))
            cost += UNBOUND;
        LIST_ADD(inquiry->arena, *candidates, (struct candidate){question, cost});
        scores[best] = -INFINITY;
    }
}

static int by_cost(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : strcmp(a->question.intent, b->question.intent);
}

/* Other ways to take the same reading, in which nothing is wrong but the classifier's score. */
static void add_rivals(struct arena *arena, candidate_list candidates, struct question *question)
{
    FOR_EACH (candidate, candidates) {
        struct question rival = candidate->question;
        if (rival.aim != ASKS || rival.tokens.items != question->tokens.items || question->rivals.count == MOST_RIVALS)
            continue;
        rival.confidence = INFINITY;
        if (!doubt_about(arena, &rival))
            LIST_ADD(arena, question->rivals, rival);
    }
}

static struct question likeliest(const struct inquiry *inquiry, word_row words, mention_list mentions, const char *line)
{
    candidate_list candidates = {0};
    reading_list readings = readings_of(inquiry->arena, phrasebook(), words, mentions);
    FOR_EACH (reading, readings)
        add_candidates(inquiry, words, *reading, &candidates);
    if (!candidates.count) /* nothing but the bot's name or marks; or far too long */
        return (struct question){CHATS, text_words(line) > 1 ? "talk.remark" : "talk.greeting"};
    LIST_SORT(candidates, by_cost);
    struct question question = candidates.items->question;
    if (question.confidence < (question.aim == CHATS ? SURE : POSSIBLE) && !is_inquiring(inquiry->arena, line)) {
        question.aim = CHATS;
        question.intent = "talk.remark";
    } else if (question.aim == CHATS && question.confidence < SURE) {
        question.intent = "talk.wonder";
question.doubt = "it is like none of the examples";
    } else if (question.aim == ASKS && (question.doubt = doubt_about(inquiry->arena, &question))) {
        question.aim = IS_UNCLEAR;
        add_rivals(inquiry->arena, candidates, &question);
    }
    return question;
}

int question_read(struct inquiry *inquiry, const char *line)
{
    const struct ability *ability = ability_by_words(inquiry, line);
    if (ability) {
        inquiry->question = (struct question){ASKS, ability->intent, .ability = ability, .confidence = 1};
        return 0;
    }
    if (inquiry->db && inquiry->world)
        TRY(quest_log_load(inquiry->db, inquiry->arena, inquiry->world, inquiry->asker.guid, inquiry->payload, &inquiry->log));
    word_row words = {0};
    mention_list mentions = {0};
    if (strlen(line) <= LONGEST_QUESTION)
        TRY(mentions_in(inquiry, line, &words, &mentions));
    inquiry->question = likeliest(inquiry, words, mentions, line);
    if (question_resume(inquiry, &inquiry->question))
        {
inquiry->question.aim = ASKS;
inquiry->question.doubt = NULL;
}
    return 0;
}

static json_t *mention_json(struct arena *arena, const struct question *question, const struct mention *mention, const char *part)
{
    json_t *names = json_array();
    FOR_EACH (thing, mention->things)
        json_array_append_new(names, json_string(text_plain(arena, thing->name)));
    const char *words = mention->is_link ? "(a link)" : !mention->to ? "(earlier)" : as_written(arena, &question->words.items[mention->from], mention->to - mention->from);
    return json_pack("{s:s, s:s, s:s, s:o}", "words", words, "kind", thing_kind_name(mention->kind), "part", part, "names", names);
}

json_t *question_json(struct arena *arena, const struct question *question)
{
    static const char *const aims[] = {"small talk", "question", "question that the tables cannot answer", "unclear"};
    json_t *things = json_array(), *strays = json_array();
    if (question->subject)
        json_array_append_new(things, mention_json(arena, question, question->subject, "subject"));
    FOR_EACH (mention, question->qualifiers)
        json_array_append_new(things, mention_json(arena, question, mention, "qualifier"));
    FOR_EACH (token, question->tokens)
        if (token->mention && !question->ability)
            json_array_append_new(things, mention_json(arena, question, token->mention, "unused"));
    FOR_EACH (word, question->strays)
        json_array_append_new(strays, json_string(*word));
    return json_pack("{s:s, s:s, s:s, s:f, s:o, s:o, s:s?}", "reading", reading_text(arena, question->tokens), "taken_as", aims[question->aim], "intent", question_heading(arena, question), "confidence", round(question->confidence * 100) / 100, "things", things, "strays", strays, "doubt", question->doubt);
}
