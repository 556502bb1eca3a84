#include "sidecar/dialogue/labels.h"

#include "core/text.h"
#include "sidecar/dialogue/model/marks.h"

enum { LONGEST_LABEL = 60, MOST_WORDS = 4 };

/* What chat templates and role-play front ends call the model's side, and the other sides. */
#define OWN_ROLES "char character assistant ai bot npc model me reply response answer speech dialogue output"
#define OTHER_ROLES "user player human you narrator system thought thinking reasoning action note translation"

/* A speaker's own way into a sentence, which only looks like a label. */
#define LEAD_INS                                                                                         \
    "listen look remember careful advice warning truth honestly simple easy first next lesson tip hint " \
    "news rumor rumour wanted bounty reward aye yes no well so now also besides trust"

struct label {
    enum { NO_LABEL, OWN_LABEL, OTHER_LABEL } kind;
    size_t length;
};

/* "Aldric - ", "[Aldric] ", and the name as a heading. */
static size_t bare_name_at(const char *text, const char *speaker)
{
    size_t bracket = *text == '[', length = speaker && *speaker ? STARTS_WITH(text + bracket, speaker) : 0;
    const char *after = text + bracket + length;
    size_t end = bracket ? STARTS_WITH(after, "] ") : STARTS_WITH(after, " - ", "\n");
    return length && end && after[end] != '(' ? bracket + length + end : 0;
}

static bool is_all(word_row words, const char *set)
{
    FOR_EACH (word, words)
        if (!is_among(word, set))
            return false;
    return true;
}

static bool is_title(word_row words)
{
    FOR_EACH (word, words)
        if (!word->is_capitalised && !word->is_number && !is_among(word, "the of"))
            return false;
    return !words.items[0].is_number;
}

/* "Aldric:", "[Aldric]:", "Aldric says:", "Aldric (a dwarf):", "{{char}}:" or "Old Woman:". */
static struct label label_at(const char *text, const struct voices *voices)
{
    size_t bare = bare_name_at(text, voices->speaker);
    if (bare)
        return (struct label){OWN_LABEL, bare};
    AUTO_ARENA struct arena scratch = {0};
    char *head = arena_copy(&scratch, text, strnlen(text, LONGEST_LABEL));
    size_t length = strcspn(head, ":"), wide = length_through(head, "：", length);
    if (!wide && !head[length])
        return (struct label){0};
    head[wide ? wide - strlen("：") : length] = '\0';
    length = wide ? wide : length + 1;
    bool runs_on = strpbrk(head, ".!?\"\n");
    head[strcspn(head, "(")] = '\0';
    word_row words = words_in(&scratch, head);
    if (runs_on || !words.count || words.count > MOST_WORDS)
        return (struct label){0};

    const char *own =
        arena_printf(&scratch, OWN_ROLES " the final %s", voices->calling ? voices->calling : "");
    const struct word *first = words.items + (words.count > 1 && is_among(words.items, "as"));
    if (is_among(first, voices->speaker))
        return (struct label){OWN_LABEL, length};
    /* "Mira, listen: ..." speaks to her. */
    if (strchr(head, ','))
        return (struct label){0};
    if (is_among(first, voices->others) || is_all(words, OTHER_ROLES))
        return (struct label){OTHER_LABEL, length};
    if (is_all(words, own))
        return (struct label){OWN_LABEL, length};
    return (struct label){is_title(words) && !is_all(words, LEAD_INS) ? OTHER_LABEL : NO_LABEL, length};
}

/* Up to where a label could stand next: after the line, or after the sentence. */
static size_t piece_length(const char *text)
{
    for (size_t at = 0;; at++) {
        size_t end = STARTS_WITH(text + at, "\n", ". ", "! ", "? ", ".\" ", "!\" ", "?\" ", "。", "！", "？");
        if (end || !text[at])
            return at + end;
    }
}

char *own_turn(struct arena *arena, const char *text, const struct voices *voices)
{
    struct text turn = {.arena = arena};
    struct label last = {0};
    while (*text) {
        struct label label = label_at(text, voices);
        if (label.kind == OTHER_LABEL && turn.length)
            break;
        /* What comes before the first label is about the reply. */
        if (label.kind == OWN_LABEL && last.kind == NO_LABEL)
            turn = (struct text){.arena = arena};
        if (label.kind != NO_LABEL) {
            last = label;
            text += label.length + strspn(text + label.length, " \n");
            continue;
        }
        size_t length = piece_length(text);
        bool is_preface = last.kind == NO_LABEL && length > 1 && STARTS_WITH(text + length - 2, ":\n");
        if (is_preface)
            turn = (struct text){.arena = arena};
        else if (last.kind != OTHER_LABEL)
            text_add_bytes(&turn, text, length);
        text += length;
    }
    return text_plain(arena, text_string(&turn));
}
