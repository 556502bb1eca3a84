/* Chooses among a line's readings and their intents, and decides whether that is sure enough to answer. */
#include "knowledge/answers/question.h"

#include "knowledge/answers/binding.h"
#include "knowledge/answers/doubt.h"
#include "knowledge/answers/mentions.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrases.h"

#include <math.h>

/* Below these scores, small talk is of no particular kind, and a question may be none. */
#define CHATTY (-0.4)
#define POSSIBLE (-0.35)
#define SURELY 0.2

/* In nats, for weighing one reading against another. */
#define PER_POINT_OF_SCORE 5.0
#define UNBOUND 4.0
#define CHATTER 2.0

enum { TERSE = 4, INTENTS_TRIED = 3, READINGS_SPLIT = 6, MOST_RIVALS = 3 };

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
    FOR_EACH (token, question->clause)
        if (has_role(question->book, token->word, role))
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

struct candidate {
    struct question question;
    double cost;
};

typedef LIST_OF(struct candidate) candidate_list;

static void add_candidates(const struct inquiry *inquiry, word_row words, struct reading reading,
                           token_list clause, candidate_list *candidates)
{
    const struct phrasebook *book = phrasebook();
    float *scores = classifier_scores(inquiry->arena, &book->classifier, clause);
    bool is_whole = clause.count == reading.tokens.count;
    for (size_t tried = 0; tried < MIN(book->labels.count, is_whole ? INTENTS_TRIED : 1U); tried++) {
        size_t best = 0;
        for (size_t i = 1; i < book->labels.count; i++)
            best = scores[i] > scores[best] ? i : best;
        const struct label *label = &book->labels.items[best];
        struct question question = {ASKS,
                                    label->intent,
                                    label->term,
                                    .book = book,
                                    .words = words,
                                    .label = label,
                                    .tokens = reading.tokens,
                                    .clause = clause,
                                    .confidence = scores[best]};
        if (!is_whole &&
            (is_small_talk(label->intent) || IS_ONE_OF(label->intent, "again", "more") || scores[best] < 0))
            return;
        double cost = reading.cost + (is_whole ? 0 : CHATTER) + cost_of_kinds(label, reading.tokens) -
                      PER_POINT_OF_SCORE * fmin(scores[best], 0.5);
        if (is_small_talk(label->intent) || text_equal(label->intent, "unknown"))
            question.aim = is_small_talk(label->intent) ? CHATS : ASKS_BEYOND;
        else if (!question_bind(inquiry, &question))
            cost += UNBOUND;
        LIST_ADD(inquiry->arena, *candidates, (struct candidate){question, cost});
        scores[best] = -INFINITY;
    }
}

static bool starts_clause(word_row words, token_list tokens, size_t at)
{
    return at == 0 || at == tokens.count ||
           (words.items[tokens.items[at].at].gap >= GAP_CLAUSE &&
            tokens.items[at].at != tokens.items[at - 1].at);
}

/* "Kids are asleep, so what should we do" asks only at its end. A few words beside a question, or any that go
 * on with "in" or "for", are part of it. */
static bool may_be_chatter(const struct token *first, size_t count)
{
    enum { SHORTEST = 3 };
    bool names_something = false;
    for (size_t i = 0; i < count; i++)
        names_something |= first[i].kind & WORLD_THINGS;
    return !count ||
           ((count >= SHORTEST || names_something) && !has_role(phrasebook(), first->word, "qualifying"));
}

static void add_clauses(const struct inquiry *inquiry, word_row words, struct reading reading,
                        candidate_list *candidates)
{
    enum { MOST_CLAUSES = 8 };
    token_list tokens = reading.tokens;
    int tried = 0;
    for (size_t from = 0; tokens.items && words.items && from < tokens.count; from++) {
        if (!(starts_clause(words, tokens, from) ||
              (from > 3 && has_role(phrasebook(), tokens.items[from].word, "asking"))) ||
            !may_be_chatter(tokens.items, from))
            continue;
        for (size_t to = from + 2; to <= tokens.count; to++)
            if (to - from < tokens.count && starts_clause(words, tokens, to) &&
                may_be_chatter(tokens.items + to, tokens.count - to) && tried++ < MOST_CLAUSES)
                add_candidates(inquiry, words, reading, (token_list){tokens.items + from, to - from},
                               candidates);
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
        if (rival.aim != ASKS || rival.clause.items != question->clause.items ||
            rival.clause.count != question->clause.count || question->rivals.count == MOST_RIVALS)
            continue;
        rival.confidence = INFINITY;
        if (!doubt_about(arena, &rival))
            LIST_ADD(arena, question->rivals, rival);
    }
}

/* If the whole line is in doubt, one of its clauses may not be. */
static struct question least_doubtful(struct arena *arena, candidate_list candidates)
{
    struct question best = candidates.items->question;
    if (best.aim != ASKS || !(best.doubt = doubt_about(arena, &best)))
        return best;
    FOR_EACH (candidate, candidates) {
        struct question part = candidate->question;
        if (part.aim == ASKS && part.clause.count < part.tokens.count &&
            candidate->cost < candidates.items->cost + 2 * CHATTER && !doubt_about(arena, &part))
            return part;
    }
    return best;
}

static bool names_something(const struct question *question)
{
    FOR_EACH (token, question->tokens)
        if (token->kind & ~(unsigned)(THING_EARLIER | THING_NUMBER) &&
            !(token->kind & WORLD_THINGS && token->mention->is_loose))
            return true;
    return question->has_strange_name;
}

/* Whether it is better left to small talk, where a model can make more of it than "I don't know": it is only
 * a little like a question, and either names nothing of the game or is not put as one. */
static bool is_idle(const struct question *question, bool is_put_as_a_question)
{
    if (question->aim == CHATS)
        return question->confidence <
               (is_put_as_a_question && IS_ONE_OF(question->intent, "talk.wonder", "talk.remark") ? SURELY
                                                                                                  : CHATTY);
    if (question->aim == ASKS && !question->doubt)
        return false;
    if (IS_ONE_OF(question->intent, "again", "more"))
        return true;
    if (names_something(question))
        return question->aim == ASKS && !is_put_as_a_question && question->confidence < POSSIBLE;
    return question->confidence < (question->aim == ASKS_BEYOND ? SURELY : POSSIBLE);
}

/* Small talk in another language is for a model to answer. Unless the realm's is one that is not shipped, a
 * strange word or two is more likely a name. */
static bool is_in_another_language(const struct question *question)
{
    size_t foreign = 0;
    FOR_EACH (word, question->words)
        foreign += !word->is_number && !known_word(phrasebook(), word->plain) && !is_ordinary(word);
    if ((question->aim == ASKS && !question->doubt) || !is_like_english(language_now()))
        return false;
    return language_now()->is_shipped
               ? foreign > 2 && 2 * foreign > question->words.count && !question_has(question, "asking")
               : foreign > 0;
}

static struct question likeliest(const struct inquiry *inquiry, word_row words, mention_list mentions,
                                 const char *line)
{
    candidate_list candidates = {0};
    reading_list readings = readings_of(inquiry->arena, phrasebook(), words, mentions);
    FOR_EACH (reading, readings) {
        add_candidates(inquiry, words, *reading, reading->tokens, &candidates);
        if (reading < readings.items + READINGS_SPLIT)
            add_clauses(inquiry, words, *reading, &candidates);
    }
    bool is_a_call = words.count == 1 && mentions.count && !mentions.items->kind;
    if (!candidates.count || is_a_call) /* nothing but the bot's name or marks; or far too long */
        return (struct question){CHATS, text_words(line) > 1 ? "talk.remark" : "talk.greeting"};
    LIST_SORT(candidates, by_cost);
    struct question question = least_doubtful(inquiry->arena, candidates);
    bool is_question =
        is_inquiring(inquiry->arena, line) || (question.aim != CHATS && question_has(&question, "asking"));
    if (is_in_another_language(&question)) {
        question = (struct question){CHATS, CONTAINS(line, "?", "？") ? "talk.wonder" : "talk.remark"};
    } else if (is_idle(&question, is_question)) {
        is_question |= question.aim != CHATS && (question.confidence >= 0 || words.count <= TERSE);
        question.aim = CHATS;
        question.intent = is_question ? "talk.unknown" : "talk.remark";
        question.term = NULL;
        question.doubt = is_question ? "it is like none of the examples" : NULL;
    } else if (question.doubt) {
        question.aim = IS_UNCLEAR;
        add_rivals(inquiry->arena, candidates, &question);
    }
    return question;
}

/* How many of the line's words its examples have, and how many more are merely English. */
static size_t words_known(struct arena *arena, const struct language *language, const char *line,
                          size_t *english_ones)
{
    SPEAKING(language);
    word_row words = words_in(arena, line);
    size_t known = 0;
    FOR_EACH (word, words) {
        const struct known_word *found = known_word(phrasebook(), word->plain);
        known += found && (found->uses > 1 || found->roles.count || found->standard.count);
        *english_ones += !found && is_in_dictionary(word->stem);
    }
    return known;
}

/* English is not even loaded until a line has an English word that the realm's own examples lack. */
static const struct language *language_of_line(struct arena *arena, const char *line)
{
    language_choices choices = languages_understood(arena);
    const struct language *best = choices.items[0];
    size_t most = 0, english_ones = 0;
    FOR_EACH (language, choices) {
        bool is_worth_trying =
            choices.count > 1 && (language == choices.items || english_ones || !is_like_english(*language));
        size_t known = is_worth_trying ? words_known(arena, *language, line, &english_ones) : 0;
        best = known > most ? *language : best;
        most = MAX(most, known);
    }
    return best;
}

int question_read(struct inquiry *inquiry, const char *line)
{
    SPEAKING(language_of_line(inquiry->arena, strlen(line) <= LONGEST_QUESTION ? line : ""));
    const struct ability *ability = ability_by_words(inquiry, line);
    if (ability) {
        inquiry->question = (struct question){ASKS, ability->intent, .ability = ability, .book = phrasebook(),
                                              .confidence = 1};
        return 0;
    }
    if (inquiry->db && inquiry->world)
        TRY(quest_log_load(inquiry->db, inquiry->arena, inquiry->world, inquiry->asker.guid, inquiry->payload,
                           &inquiry->log));
    word_row words = {0};
    mention_list mentions = {0};
    if (strlen(line) <= LONGEST_QUESTION)
        TRY(mentions_in(inquiry, line, &words, &mentions));
    inquiry->question = likeliest(inquiry, words, mentions, line);
    inquiry->question.book = phrasebook();
    if (question_resume(inquiry, &inquiry->question)) {
        inquiry->question.aim = ASKS;
        inquiry->question.doubt = NULL;
    }
    return 0;
}

static json_t *mention_json(struct arena *arena, const struct question *question,
                            const struct mention *mention, const char *part)
{
    json_t *names = json_array();
    FOR_EACH (thing, mention->things)
        json_array_append_new(names, json_string(text_plain(arena, thing->name)));
    const char *words =
        !mention->to ? "(earlier)"
        : !question->words.items[mention->from].length
            ? "(a link)"
            : as_written(arena, &question->words.items[mention->from], mention->to - mention->from);
    return json_pack("{s:s, s:s, s:s, s:o}", "words", words, "kind", thing_kind_name(mention->kind), "part",
                     part, "names", names);
}

json_t *question_json(struct arena *arena, const struct question *question)
{
    static const char *const aims[] = {"small talk", "question", "question that the tables cannot answer",
                                       "unclear"};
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
    return json_pack("{s:s, s:s, s:s, s:s, s:f, s:o, s:o, s:s?}", "language", question->book->language->name,
                     "reading", reading_text(arena, question->tokens), "taken_as", aims[question->aim],
                     "intent", question_heading(arena, question), "confidence",
                     round(question->confidence * 100) / 100, "things", things, "strays", strays, "doubt",
                     question->doubt);
}
