#include "knowledge/answers/patterns.h"

#include "core/embedded.h"
#include "core/string_list.h"
#include "core/text.h"
#include "knowledge/answers/spelling.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/world/names.h"

#include <assert.h>
#include <pthread.h>

enum { LONGEST_NAME_WORDS = 14 };

struct set {
    const char *name;
    string_list words; /* sorted */
    bool takes_typos;
};

struct respelling {
    const char *typed, *meant;
};

struct part {
    enum { ONE_OF, ANY_WORD, ANY_WORDS, NAME, NOUN, QUESTION_MARK } kind;
    string_list words;
    LIST_OF(const struct set *) sets;
    bool is_optional, repeats;
};

static struct arena forever;
static pattern_list patterns, endings;
static LIST_OF(const struct set *) sets;
static LIST_OF(struct respelling) respellings;
static string_list vocabulary; /* sorted */

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool holds(string_list sorted, const char *text)
{
    return sorted.count && bsearch(&text, sorted.items, sorted.count, sizeof text, by_text);
}

static const struct set *set_named(const char *name)
{
    FOR_EACH (set, sets)
        if (text_equal((*set)->name, name))
            return *set;
    assert(!"no such set of words");
    abort();
}

/* A set may take several lines in a row. */
static void read_set(char *label, char *words)
{
    static struct set *set;
    const char *name = strsep(&label, "~");
    if (!set || !text_equal(set->name, name)) {
        set = ARENA_NEW(&forever, struct set);
        set->name = name;
        set->takes_typos = label;
        LIST_ADD(&forever, sets, set);
    }
    for (const char *word; (word = strsep(&words, " "));) {
        LIST_ADD(&forever, set->words, word);
        LIST_ADD(&forever, vocabulary, word);
    }
    LIST_SORT(set->words, by_text);
}

static void read_respellings(const char *meant, char *words)
{
    for (const char *word; (word = strsep(&words, " "));)
        LIST_ADD(&forever, respellings, (struct respelling){word, meant});
}

static struct part read_part(char *text)
{
    char *last = text + strlen(text) - 1;
    struct part part = {.is_optional = *last == '?' || *last == '*', .repeats = *last == '*'};
    if (part.is_optional)
        *last = '\0';
    part.kind = text_equal(text, "_")        ? ANY_WORD
                : text_equal(text, "...")    ? ANY_WORDS
                : text_equal(text, "<name>") ? NAME
                : text_equal(text, "<noun>") ? NOUN
                : text_equal(text, "<?>")    ? QUESTION_MARK
                                             : ONE_OF;
    for (const char *word; part.kind == ONE_OF && (word = strsep(&text, "|"));) {
        if (*word == '@') {
            LIST_ADD(&forever, part.sets, set_named(word + 1));
        } else {
            LIST_ADD(&forever, part.words, word);
            LIST_ADD(&forever, vocabulary, word);
        }
    }
    return part;
}

static void read_pattern(const char *label, char *text, bool is_a_handlers)
{
    bool is_piece = *label == '-', is_loose = *label == '?';
    struct pattern pattern = {.label = label + (is_piece || is_loose),
                              .is_question = !is_piece,
                              .is_a_handlers = is_a_handlers,
                              .starts_anywhere = *text == '~',
                              .is_loose = is_loose};
    for (char *part; (part = strsep(&text, " "));)
        if (*part != '~')
            LIST_ADD(&forever, pattern.parts, read_part(part));
    LIST_ADD(&forever, patterns, pattern);
    if (text_equal(pattern.label, "ending"))
        LIST_ADD(&forever, endings, pattern);
}

static void read_lines(const char *text, bool are_a_handlers)
{
    for (char *rest = arena_strdup(&forever, text); rest;) {
        char *line = text_trim(strsep(&rest, "\n"));
        char *label = strsep(&line, ":");
        if (*label == '@')
            read_set(label + 1, text_trim(line));
        else if (*label == '=')
            read_respellings(label + 1, text_trim(line));
        else if (text_equal(label, "handlers"))
            FOR_EACH_EMBEDDED (file, "handlers/*/questions.txt")
                read_lines(file->text, true);
        else if (*label && *label != '#')
            read_pattern(label, text_trim(line), are_a_handlers);
    }
}

static void read_file(void)
{
    read_lines(embedded_text("knowledge/language/english/questions/patterns.txt"), false);
    LIST_SORT(vocabulary, by_text);
}

const pattern_list *question_patterns(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_file);
    return &patterns;
}

/* A full stop may be that of "Mr. Smite", so it counts for no more than a comma. */
static enum pause pause_of(char mark)
{
    return mark == ':' ? COLON : mark == '?' || mark == '!' || !mark ? CLOSE : COMMA;
}

static struct typed_word word_of(const char *text)
{
    struct typed_word word = {.text = text,
                              .length = strlen(text),
                              .ours = holds(vocabulary, text) ? text : NULL,
                              .is_english = is_in_dictionary(text)};
    FOR_EACH (respelling, respellings)
        if (text_equal(respelling->typed, text))
            word.ours = respelling->meant;
    return word;
}

struct phrase phrase_of(struct arena *arena, const char *line)
{
    question_patterns();
    LIST_OF(struct typed_word) words = {0};
    for (size_t length;; line += length + 1) {
        length = strcspn(line, "?!.,;:");
        char *rest = plain_words(arena, arena_copy(arena, line, length));
        for (const char *text; (text = strsep(&rest, " "));)
            if (*text)
                LIST_ADD(arena, words, word_of(text));
        for (size_t i = words.count; line[length] == '?' && i-- > 0 && !words.items[i].is_queried &&
                                     (i + 1 == words.count || words.items[i].pause != CLOSE);)
            words.items[i].is_queried = true;
        if (words.count)
            LIST_LAST(words).pause = MAX(LIST_LAST(words).pause, pause_of(line[length]));
        if (!line[length])
            return (struct phrase){words.items, words.count ? words.items + words.count : NULL};
    }
}

const char *phrase_text(struct arena *arena, struct phrase phrase)
{
    struct text text = {.arena = arena};
    for (const struct typed_word *word = phrase.from; word != phrase.to; word++)
        text_addf(&text, "%s%s", text.length ? " " : "", word->text);
    return text_string(&text);
}

/* An English word is seldom a typo, or "smells" would be "sells" and "tales" be "takes". */
static bool is_spelling_of(const struct typed_word *typed, const char *word)
{
    if (typed->ours)
        return *typed->ours == *word && text_equal(typed->ours, word);
    size_t length = strlen(word);
    if (!typed->is_english && is_fumble_of(typed->text, typed->length, word, length))
        return true;
    return *typed->text == *word && (is_slip_of(typed->text, typed->length, word, length) ||
                                     (length >= (typed->length < length ? 5 : 7) &&
                                      text_within_a_typo(typed->text, typed->length, word, length)));
}

static bool set_holds(const struct set *set, const struct typed_word *word)
{
    if (word->ours)
        return holds(set->words, word->ours);
    if (set->takes_typos && !word->is_english)
        FOR_EACH (member, set->words)
            if (is_spelling_of(word, *member))
                return true;
    return false;
}

static bool fits(const struct part *part, const struct typed_word *word)
{
    FOR_EACH (choice, part->words)
        if (is_spelling_of(word, *choice))
            return true;
    FOR_EACH (set, part->sets)
        if (set_holds(*set, word))
            return true;
    return part->kind == ANY_WORD;
}

bool word_is_in(const char *set, const struct typed_word *word)
{
    return set_holds(set_named(set), word);
}

struct attempt {
    const struct pattern *pattern;
    const struct typed_word *end;
    bool may_have_ending;
    struct phrase name;
};

static bool is_any_of(const pattern_list *list, const char *label, struct phrase phrase);

/* A name is as short as the rest allows. */
static bool matches_from(struct attempt *attempt, size_t place, const struct typed_word *word)
{
    if (place == attempt->pattern->parts.count)
        return word == attempt->end || (attempt->may_have_ending &&
                                        is_any_of(&endings, "ending", (struct phrase){word, attempt->end}));
    const struct part *part = &attempt->pattern->parts.items[place];
    size_t left = (size_t)(attempt->end - word);
    if (part->kind == QUESTION_MARK)
        return word[-1].is_queried && matches_from(attempt, place + 1, word);
    if (part->kind == NOUN) {
        attempt->name = (struct phrase){word, word + (left > 0)};
        return left && word->is_english && matches_from(attempt, place + 1, word + 1);
    }
    if (part->kind == ANY_WORDS || part->kind == NAME) {
        size_t most = part->kind == NAME ? MIN(left, (size_t)LONGEST_NAME_WORDS) : left;
        for (size_t count = part->kind == NAME; count <= most; count++) {
            if (part->kind == NAME)
                attempt->name = (struct phrase){word, word + count};
            if (matches_from(attempt, place + 1, word + count))
                return true;
        }
        return false;
    }
    return (left && fits(part, word) && matches_from(attempt, place + !part->repeats, word + 1)) ||
           (part->is_optional && matches_from(attempt, place + 1, word));
}

static bool is_any_of(const pattern_list *list, const char *label, struct phrase phrase)
{
    FOR_EACH (pattern, *list)
        if (text_equal(pattern->label, label) &&
            matches_from(&(struct attempt){.pattern = pattern, .end = phrase.to}, 0, phrase.from))
            return true;
    return false;
}

bool phrase_is(const char *label, struct phrase phrase)
{
    return is_any_of(question_patterns(), label, phrase);
}

bool pattern_matches(const struct pattern *pattern, struct phrase phrase, struct phrase *name)
{
    struct attempt attempt = {pattern, phrase.to, true, {phrase.to, phrase.to}};
    bool matches = matches_from(&attempt, 0, phrase.from);
    *name = attempt.name;
    return matches;
}
