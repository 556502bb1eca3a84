#include "knowledge/language/phrases.h"

#include "core/embedded.h"
#include "core/ids.h"
#include "core/text.h"
#include "knowledge/language/plain.h"

#include <assert.h>
#include <pthread.h>

enum { LONGEST_SKIP = 4 };

struct part {
    enum { ONE_OF, CLAUSE_START, CLAUSE_END, SKIP } kind;
    id_list choices;
    bool is_optional, takes_name, takes_plural, takes_any;
};

typedef LIST_OF(struct part) pattern;

typedef LIST_OF(char *) line_list;

static struct arena forever;
static id_list sets[WORD_SETS];
static LIST_OF(pattern) patterns[PHRASE_KINDS];

static line_list read_section(struct arena *arena, const char *name)
{
    line_list lines = {0};
    const char *heading = arena_printf(arena, "\n[%s]\n", name);
    FOR_EACH_EMBEDDED (file, "knowledge/language/english/*.txt") {
        const char *start = strstr(file->text, heading);
        char *rest = start ? arena_strdup(arena, start + strlen(heading)) : NULL;
        for (char *line; (line = strsep(&rest, "\n")) && *line != '[';)
            if (*line && *line != '#')
                LIST_ADD(arena, lines, line);
    }
    assert(lines.count && "knowledge/language/english/ lacks a section");
    return lines;
}

static void add_set(id_list *hashes, const char *name)
{
    AUTO_ARENA struct arena scratch = {0};
    line_list lines = read_section(&scratch, name);
    FOR_EACH (line, lines)
        for (const char *word; (word = strsep(line, " "));)
            LIST_ADD(&forever, *hashes, hash_of_word(word));
}

static struct part read_part(char *text)
{
    if (text_equal(text, "^") || text_equal(text, "$") || text_equal(text, "..."))
        return (struct part){.kind = *text == '^' ? CLAUSE_START : *text == '$' ? CLAUSE_END : SKIP};
    struct part part = {.kind = ONE_OF, .is_optional = ends_in(text, "?"), .takes_plural = strchr(text, '@')};
    for (const char *choice; (choice = strsep(&text, "|?"));) {
        if (text_equal(choice, "NAME"))
            part.takes_name = true;
        else if (text_equal(choice, "_"))
            part.takes_any = true;
        else if (*choice == '@')
            add_set(&part.choices, choice + 1);
        else if (*choice)
            LIST_ADD(&forever, part.choices, hash_of_word(choice));
    }
    ids_sort(part.choices);
    return part;
}

static void read_files(void)
{
    static const char *const set_names[WORD_SETS] = {
        "common",   "harmless", "famous",  "small",          "linking",  "describing", "titles",
        "deeds",    "trade",    "counted", "persons",        "gestures", "own_roles",  "other_roles",
        "lead_ins", "myself",   "saying",  "story_gestures", "slang",    "stop_words"};
    static const char *const kind_names[PHRASE_KINDS] = {"idioms",    "assistant", "ignorance", "denials",
                                                         "negations", "bearings",  "guidance",  "whereabouts",
                                                         "nearness",  "claims",    "asking",    "seeking"};
    for (size_t set = 0; set < WORD_SETS; set++) {
        add_set(&sets[set], set_names[set]);
        ids_sort(sets[set]);
    }
    for (size_t kind = 0; kind < PHRASE_KINDS; kind++) {
        AUTO_ARENA struct arena scratch = {0};
        line_list lines = read_section(&scratch, kind_names[kind]);
        FOR_EACH (line, lines) {
            pattern parts = {0};
            for (char *part; (part = strsep(line, " "));)
                LIST_ADD(&forever, parts, read_part(part));
            LIST_ADD(&forever, patterns[kind], parts);
        }
    }
}

static void read_files_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_files);
}

bool set_has(enum word_set set, uint64_t hash)
{
    read_files_once();
    return sorted_ids_have(sets[set], hash);
}

bool is_in(const struct word *word, enum word_set set)
{
    return word && (set_has(set, word->hash) || set_has(set, word->key));
}

static bool fits(const struct part *part, const struct word *word)
{
    return part->takes_any || sorted_ids_have(part->choices, word->hash) ||
           (part->takes_plural && sorted_ids_have(part->choices, word->key)) ||
           (part->takes_name && word->is_capitalised && word->gap <= GAP_SPACE &&
            !sorted_ids_have(sets[SMALL_WORDS], word->hash) &&
            !sorted_ids_have(sets[HARMLESS_CAPITALS], word->key));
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
        if (at < row.count && gap <= widest && fits(part, &row.items[at]))
            end = match(part + 1, last, row, at + 1, GAP_SPACE);
    }
    return end || !part->is_optional ? end : match(part + 1, last, row, at, widest);
}

size_t phrase_at(enum phrase_kind kind, word_row row, size_t start)
{
    read_files_once();
    FOR_EACH (parts, patterns[kind]) {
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
    return strchr(line, '?') || holds_phrase(SEEKING, words) || phrase_at(QUESTION_OPENERS, words, 0) ||
           phrase_at(QUESTION_OPENERS, words, 1); /* the first word may be a name */
}
