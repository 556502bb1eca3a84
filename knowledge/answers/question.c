#include "knowledge/answers/question.h"

#include "knowledge/answers/patterns.h"
#include "knowledge/world/world.h"
#include "pipeline/event.h"

#include <ctype.h>

const char *intent_name(enum intent intent)
{
    static const char *const names[INTENTS] = {"none",        "advice",  "giver",  "taker",
                                               "whereabouts", "service", "seller", "dropper",
                                               "supplier",    "dungeon", "lookup"};
    return names[intent];
}

const char *question_name(struct question question)
{
    return question.intent == ASKS_LOOKUP ? question.lookup : intent_name(question.intent);
}

bool is_about_the_world(enum intent intent)
{
    return intent != NO_QUESTION && intent != ASKS_LOOKUP;
}

enum intent intent_named(const char *name)
{
    for (enum intent intent = NO_QUESTION; intent < INTENTS; intent++)
        if (text_equal(name, intent_name(intent)))
            return intent;
    return NO_QUESTION;
}

/* "The inn in Westfall": the place becomes the subject. */
static struct phrase split_off_place(struct phrase *name)
{
    struct phrase place = {name->to, name->to};
    for (const struct typed_word *word = name->from + 1; word + 1 < name->to; word++) {
        if (word_is_in("in", word)) {
            place.from = word + 1;
            name->to = word;
        }
    }
    return place;
}

/* Whether the words are nothing but a service, such as "the nearest mage trainer" or "repair my gear". */
static bool read_service(struct arena *arena, struct phrase name, struct question *question)
{
    static const struct {
        const char *label;
        uint32_t service;
    } services[] = {{"trainer", SERVICE_TRAINER}, {"inn", SERVICE_INN},   {"flight", SERVICE_FLIGHT},
                    {"repair", SERVICE_REPAIR},   {"bank", SERVICE_BANK}, {"auction", SERVICE_AUCTION},
                    {"vendor", SERVICE_VENDOR}};
    struct phrase place = split_off_place(&name);
    while (name.from < name.to && phrase_is("nearest", (struct phrase){name.from, name.from + 1}))
        name.from++;
    size_t i = 0;
    while (i < COUNT_OF(services) && !phrase_is(services[i].label, name))
        i++;
    if (i == COUNT_OF(services))
        return false;

    question->intent = ASKS_SERVICE;
    question->service = services[i].service;
    question->subject = phrase_text(arena, place);
    for (const struct typed_word *word = name.from; word < name.to; word++)
        for (int class_id = 1; class_id <= LAST_RACE_OR_CLASS; class_id++)
            if (phrase_is(class_name(class_id), (struct phrase){word, word + 1}))
                question->trainer_class = class_id;
    return true;
}

/* Not "you", "my corpse" or "the fun". A title may begin with anything, and after "the quest" be anything. */
static bool could_be_a_name(struct phrase clause, struct phrase name, enum intent intent)
{
    if (name.from > clause.from && text_equal(name.from[-1].text, "quest"))
        return true;
    if (intent != ASKS_GIVER && intent != ASKS_TAKER && word_is_in("pronoun", name.from))
        return false;
    for (const struct typed_word *word = name.from; word < name.to; word++)
        if (!word_is_in("common", word) && !word_is_in("pronoun", word) && !word_is_in("filler", word))
            return true;
    return false;
}

/* A comma ends a question before a last word, such as the name of whoever is asked, or before a new
 * sentence. Otherwise it may be part of a name. */
static const struct typed_word *end_of_clause(const struct typed_word *word)
{
    while (word->pause != CLOSE &&
           !(word->pause == COMMA && (word[1].pause == CLOSE || word_is_in("pronoun", word + 1) ||
                                      word_is_in("filler", word + 1) || word_is_in("asking", word + 1))))
        word++;
    return word + 1;
}

static bool follows_an_opening(struct phrase line, const struct typed_word *start)
{
    const struct typed_word *from = start;
    while (from > line.from && from[-1].pause == NO_PAUSE)
        from--;
    /* An opening can take any one word for a name, but this is how a statement begins. */
    struct phrase opening = {from, start};
    return !phrase_is("statement", opening) && phrase_is("opening", opening);
}

/* "I haven't heard any news" asks nothing, but "I'm not from here where is the inn" does. */
static bool is_negated(struct phrase line, const struct typed_word *start)
{
    enum { REACH = 3 };
    const struct typed_word *word = start;
    while (word > line.from && start - word < REACH && word[-1].pause == NO_PAUSE)
        if (word_is_in("not", --word))
            return !word_is_in("wh", start) && !follows_an_opening(line, start);
    return false;
}

static bool may_name_a_service(enum intent intent)
{
    return intent == ASKS_WHEREABOUTS || intent == ASKS_SERVICE || intent == ASKS_SUPPLIER;
}

/* Whether a pattern matched. That of small talk leaves the intent alone. */
static bool read_clause(struct arena *arena, struct phrase line, struct phrase clause,
                        struct question *question)
{
    const pattern_list *patterns = question_patterns();
    FOR_EACH (pattern, *patterns) {
        struct phrase name;
        if (!pattern->is_question || !pattern_matches(pattern, clause, &name) ||
            !(pattern->starts_anywhere || follows_an_opening(line, clause.from)) ||
            is_negated(line, clause.from))
            continue;
        enum intent intent = pattern->is_a_handlers ? ASKS_LOOKUP : intent_named(pattern->label);
        bool has_name = name.from != name.to;
        if (has_name && may_name_a_service(intent) && read_service(arena, name, question))
            return true;
        if (intent == ASKS_SERVICE || (has_name && !could_be_a_name(clause, name, intent)))
            continue;
        question->intent = intent;
        question->lookup = pattern->label;
        question->is_loose = pattern->is_loose;
        question->subject = phrase_text(arena, name);
        question->subject_and_rest = has_name ? phrase_text(arena, (struct phrase){name.from, line.to}) : "";
        return true;
    }
    return false;
}

/* A link is "|cffffffff|Hitem:2589:0:0|h[Linen Cloth]|h|r". One word, such as "hitem2589", stands in for it,
 * so that the words of a title cannot pass for those of a question. */
static const char *without_links(struct arena *arena, const char *line)
{
    enum { COLOUR_BYTES = sizeof "|cffffffff" - 1 };
    struct text text = {.arena = arena};
    for (const char *link, *end; (link = strstr(line, "|H")) && (end = strstr(link, "]|h"));) {
        size_t before = (size_t)(link - line), kind = strcspn(link + 1, ":|");
        if (before >= COLOUR_BYTES && strncmp(link - COLOUR_BYTES, "|c", 2) == 0)
            before -= COLOUR_BYTES;
        text_add_bytes(&text, line, before);
        text_addf(&text, " %.*s%lu ", (int)kind, link + 1, strtoul(link + kind + 2, NULL, 10));
        line = end + strlen("]|h");
        line += strncmp(line, "|r", 2) == 0 ? 2 : 0;
    }
    text_add(&text, line);
    return text_string(&text);
}

static uint32_t linked_id(const char *subject, const char *kind)
{
    const char *link = strstr(subject, kind);
    return link ? (uint32_t)strtoul(link + strlen(kind), NULL, 10) : 0;
}

static struct question with_links(struct question question)
{
    question.linked_item = linked_id(question.subject, "hitem");
    question.linked_quest = question.linked_item ? 0 : linked_id(question.subject, "hquest");
    return question;
}

/* A question word and a word of trade or quests, but not "I know a guy who sells fish" or "what a quest". */
static bool seeks_facts(struct phrase line)
{
    const struct typed_word *asking = line.from, *sought = line.from;
    while (asking != line.to && !word_is_in("wh", asking))
        asking++;
    while (sought != line.to && !word_is_in("sought", sought))
        sought++;
    if (asking == line.to || sought == line.to || phrase_is("musing", (struct phrase){asking, line.to}))
        return false;
    return asking == line.from || asking->is_queried || follows_an_opening(line, asking) ||
           !phrase_is("statement", (struct phrase){line.from, line.from + 1});
}

static struct question read_line(struct arena *arena, struct phrase line)
{
    struct question question = {.subject = "", .subject_and_rest = "", .seeks_facts = seeks_facts(line)};
    for (const struct typed_word *start = line.from; start != line.to && !question.intent;) {
        struct phrase clause = {start, MIN(end_of_clause(start), line.to)};
        start = read_clause(arena, line, clause, &question) ? clause.to : start + 1;
    }
    return with_links(question);
}

static struct phrase words_of(struct arena *arena, const char *line)
{
    return phrase_of(arena, strlen(line) > LONGEST_QUESTION ? "" : without_links(arena, line));
}

/* Up to the addressee's name, if no more than "thanks" or the like follows that. */
static struct phrase before_addressee(struct arena *arena, struct phrase line, const char *addressee)
{
    const char *name = addressee ? plain_words(arena, addressee) : NULL;
    for (const struct typed_word *word = line.from; name && word != line.to; word++)
        if (word != line.from && text_equal(word->text, name) &&
            phrase_is("ending", (struct phrase){word + 1, line.to}))
            return (struct phrase){line.from, word};
    return line;
}

struct question question_parse_to(struct arena *arena, const char *line, const char *addressee)
{
    struct phrase words = words_of(arena, line), shorter = before_addressee(arena, words, addressee);
    if (shorter.to != words.to) {
        struct question question = read_line(arena, shorter);
        /* In case it is the end of a name after all. */
        if (*question.subject_and_rest)
            question.subject_and_rest =
                arena_printf(arena, "%s %s", question.subject_and_rest, shorter.to->text);
        if (question.intent)
            return question;
    }
    return read_line(arena, words);
}

static bool reads_as(const char *label, struct phrase line, struct phrase *name)
{
    const pattern_list *patterns = question_patterns();
    FOR_EACH (pattern, *patterns)
        if (text_equal(pattern->label, label) && pattern_matches(pattern, line, name))
            return true;
    return false;
}

struct question question_resumed(struct arena *arena, const char *line, const char *addressee,
                                 enum intent intent, const char *offered)
{
    struct question question = {.subject = "", .subject_and_rest = ""};
    struct phrase words = before_addressee(arena, words_of(arena, line), addressee), name;
    if (words.from != words.to && text_equal(words.from->text, plain_words(arena, addressee)))
        words.from++;
    if (words.from == words.to)
        return question;
    if (reads_as("assent", words, &name)) {
        question.intent = offered ? intent : NO_QUESTION;
        question.subject = question.subject_and_rest = offered ? plain_words(arena, offered) : "";
    } else if (reads_as("answer", words, &name) && could_be_a_name(words, name, intent)) {
        question =
            (struct question){.intent = intent,
                              .subject = phrase_text(arena, name),
                              .subject_and_rest = phrase_text(arena, (struct phrase){name.from, words.to}),
                              .is_loose = true};
    }
    return with_links(question);
}

struct question question_about(struct arena *arena, struct question question, const char *subject)
{
    question.subject = question.subject_and_rest = subject;
    struct phrase name = phrase_of(arena, subject);
    if (name.from != name.to && may_name_a_service(question.intent))
        read_service(arena, name, &question);
    return question;
}

const char *without_count(struct arena *arena, const char *subject)
{
    struct phrase words = phrase_of(arena, subject), name = words;
    while (
        name.from != name.to && name.from + 1 != name.to &&
        (word_is_in("count", name.from) || isdigit((unsigned char)name.from->text[*name.from->text == 'x'])))
        name.from++;
    const char *rest = phrase_text(arena, name);
    return name.from == words.from || text_equal(rest, without_article(subject)) ? NULL : rest;
}

struct question question_parse(struct arena *arena, const char *line)
{
    return question_parse_to(arena, line, NULL);
}
