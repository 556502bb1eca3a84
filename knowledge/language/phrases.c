#include "knowledge/language/phrases.h"

#include "core/ids.h"
#include "core/text.h"
#include "knowledge/language/book_lines.h"
#include "knowledge/language/plain.h"

#include <assert.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdatomic.h>

enum { LONGEST_SKIP = 4 };

struct part {
    enum { ONE_OF, CLAUSE_START, CLAUSE_END, SKIP } kind;
    id_list choices;
    string_list spellings; /* choices with a * or a !, and those in a script with unsure word breaks */
    bool is_optional, takes_name, takes_plural, takes_any;
};

typedef LIST_OF(struct part) pattern;

struct gloss {
    const char *meaning;
    struct part words;
};

struct lists {
    id_list sets[WORD_SETS];
    LIST_OF(pattern) patterns[PHRASE_KINDS];
    LIST_OF(struct gloss) glosses[GLOSSES];
};

static struct arena forever;

static void add_choice(struct part *part, const char *choice)
{
    AUTO_ARENA struct arena scratch = {0};
    word_row words = words_in(&scratch, choice);
    if (strpbrk(choice, "*!") || starts_with_ideograph(choice))
        LIST_ADD(&forever, part->spellings,
                 text_fold(&forever, arena_copy(&scratch, choice, strcspn(choice, "!"))));
    else if (words.count)
        LIST_ADD(&forever, part->choices, words.items->hash);
}

static void add_choices(struct part *part, const char *words)
{
    AUTO_ARENA struct arena scratch = {0};
    for (char *rest = arena_strdup(&scratch, words); rest;)
        add_choice(part, strsep(&rest, " "));
}

static struct part read_part(book_lines lines, char *text)
{
    if (text_equal(text, "^") || text_equal(text, "$") || text_equal(text, "..."))
        return (struct part){.kind = *text == '^' ? CLAUSE_START : *text == '$' ? CLAUSE_END : SKIP};
    struct part part = {.kind = ONE_OF, .is_optional = ends_in(text, "?"), .takes_plural = strchr(text, '@')};
    for (const char *choice; (choice = strsep(&text, "|?"));) {
        if (text_equal(choice, "NAME"))
            part.takes_name = true;
        else if (text_equal(choice, "_"))
            part.takes_any = true;
        else if (*choice != '@')
            add_choice(&part, choice);
        else
            FOR_EACH (line, lines)
                if (text_equal(line->section, choice + 1))
                    add_choices(&part, line->text);
    }
    ids_sort(part.choices);
    return part;
}

static void read_line(book_lines lines, const struct book_line *line, struct lists *lists)
{
    static const char *const set_names[WORD_SETS + 1] = {
        "common",   "harmless", "famous",  "small",          "linking",  "describing", "titles",
        "deeds",    "trade",    "counted", "persons",        "gestures", "own_roles",  "other_roles",
        "lead_ins", "myself",   "saying",  "story_gestures", "slang",    "stop_words"};
    static const char *const kind_names[PHRASE_KINDS + 1] = {
        "idioms",      "assistant", "ignorance", "denials", "negations", "bearings", "guidance",
        "whereabouts", "nearness",  "claims",    "naming",  "asking",    "seeking"};
    AUTO_ARENA struct arena scratch = {0};
    int set = strings_index(set_names, line->section), kind = strings_index(kind_names, line->section),
        glossed = strings_index(STRINGS("numbers", "units", "compass", "grammar"), line->section);
    if (set >= 0) {
        word_row words = words_in(&scratch, line->text);
        FOR_EACH (word, words)
            LIST_ADD(&forever, lists->sets[set], word->hash);
    } else if (kind >= 0) {
        pattern parts = {0};
        for (char *rest = arena_strdup(&scratch, line->text); rest;)
            LIST_ADD(&forever, parts, read_part(lines, strsep(&rest, " ")));
        LIST_ADD(&forever, lists->patterns[kind], parts);
    } else if (glossed >= 0 && line->value) {
        struct gloss gloss = {arena_strdup(&forever, line->text), {.takes_plural = glossed == GRAMMAR_WORDS}};
        add_choices(&gloss.words, line->value);
        ids_sort(gloss.words.choices);
        LIST_ADD(&forever, lists->glosses[glossed], gloss);
    }
}

static const struct lists *lists_now(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct lists all[MOST_LANGUAGES];
    static atomic_bool is_read[MOST_LANGUAGES];
    const struct language *language = language_now();
    struct lists *lists = &all[language->index];
    if (is_read[language->index])
        return lists;
    pthread_mutex_lock(&lock);
    if (!is_read[language->index]) {
        AUTO_ARENA struct arena scratch = {0};
        book_lines lines = {0};
        book_lines_add(&scratch, language_file(language, "vocabulary.txt"), &lines);
        book_lines_add(&scratch, language_file(language, "phrases.txt"), &lines);
        FOR_EACH (line, lines)
            read_line(lines, line, lists);
        for (size_t set = 0; set < WORD_SETS; set++)
            ids_sort(lists->sets[set]);
        is_read[language->index] = true;
    }
    pthread_mutex_unlock(&lock);
    return lists;
}

bool set_has(enum word_set set, uint64_t hash)
{
    return sorted_ids_have(lists_now()->sets[set], hash);
}

bool is_in(const struct word *word, enum word_set set)
{
    return word && (set_has(set, word->hash) || set_has(set, word->key));
}

/* How many bytes of the text, from the word's start on, the part takes; or 0. */
static size_t bytes_fitting(const struct part *part, const struct word *word)
{
    if (part->takes_any || sorted_ids_have(part->choices, word->hash) ||
        (part->takes_plural && sorted_ids_have(part->choices, word->key)) ||
        (part->takes_name && word->is_capitalised && word->gap <= GAP_SPACE &&
         !set_has(SMALL_WORDS, word->hash) && !set_has(HARMLESS_CAPITALS, word->key)))
        return (size_t)word->length;
    size_t most = 0;
    FOR_EACH (spelling, part->spellings) {
        if (fnmatch(*spelling, with_its_ending(word), 0) == 0)
            most = MAX(most, (size_t)word->length);
        else if (starts_with_ideograph(*spelling) && after_prefix(word->start, *spelling))
            most = MAX(most, strlen(*spelling));
    }
    return most;
}

/* The place of the next word after those that the part takes, or 0 if it takes none. */
static size_t after_part(const struct part *part, word_row row, size_t at)
{
    const char *end = row.items[at].start + bytes_fitting(part, &row.items[at]);
    size_t next = at;
    while (next < row.count && row.items[next].start < end && row.items[next].start >= row.items[at].start)
        next++;
    return next > at ? next : 0;
}

const char *meaning_of(enum glossed kind, const struct word *word)
{
    FOR_EACH (gloss, lists_now()->glosses[kind])
        if (word && bytes_fitting(&gloss->words, word))
            return gloss->meaning;
    return NULL;
}

bool plays(const struct word *word, const char *part)
{
    FOR_EACH (gloss, lists_now()->glosses[GRAMMAR_WORDS])
        if (text_equal(gloss->meaning, part))
            return word && bytes_fitting(&gloss->words, word);
    assert(!is_like_english(language_now()) && "[grammar] lacks the part");
    return false;
}

/* Where the match ends, or 0. `widest` is the most punctuation that may stand before the next word. */
static size_t match(const struct part *part, const struct part *last, word_row row, size_t at,
                    enum gap widest)
{
    if (part > last)
        return at;
    enum gap gap = at < row.count ? row.items[at].gap : GAP_SENTENCE;
    size_t end = 0;
    switch (part->kind) {
    case CLAUSE_START:
    case CLAUSE_END:
        return gap >= GAP_CLAUSE ? match(part + 1, last, row, at, widest) : 0;
    case SKIP:
        for (size_t to = at;
             !end && to <= at + LONGEST_SKIP && to < row.count && row.items[to].gap != GAP_SENTENCE; to++)
            end = match(part + 1, last, row, to, GAP_CLAUSE);
        return end;
    case ONE_OF:
        end = at < row.count && gap <= widest ? after_part(part, row, at) : 0;
        end = end ? match(part + 1, last, row, end, GAP_SPACE) : 0;
    }
    return end || !part->is_optional ? end : match(part + 1, last, row, at, widest);
}

size_t phrase_at(enum phrase_kind kind, word_row row, size_t start)
{
    FOR_EACH (parts, lists_now()->patterns[kind]) {
        size_t end = match(parts->items, &LIST_LAST(*parts), row, start, GAP_SENTENCE);
        if (end > start)
            return end - start;
    }
    return 0;
}

bool holds_phrase(enum phrase_kind kind, word_row row)
{
    for (size_t at = 0; at < row.count; at++)
        if (phrase_at(kind, row, at))
            return true;
    return false;
}

bool sentence_has(word_row row, const struct word *word, enum word_set set)
{
    while (word->gap != GAP_SENTENCE)
        word--;
    do {
        if (is_in(word, set))
            return true;
    } while (word++ < &LIST_LAST(row) && word->gap != GAP_SENTENCE);
    return false;
}

/* Players punctuate as they please, so a phrase may run across any mark. */
bool is_inquiring(struct arena *arena, const char *line)
{
    word_row words = words_in(arena, plain_words(arena, line));
    return CONTAINS(line, "?", "？", "¿") || holds_phrase(SEEKING, words) ||
           phrase_at(QUESTION_OPENERS, words, 0) ||
           phrase_at(QUESTION_OPENERS, words, 1); /* the first word may be a name */
}
