#include "sidecar/talk/tidy/passes.h"

#include "core/error.h"
#include "core/text.h"
#include "knowledge/language/phrases.h"
#include "sidecar/talk/model/thoughts.h"

enum { LONGEST_LABEL = 60, MOST_WORDS = 4 };

struct label {
    enum { NO_LABEL, OWN_LABEL, OTHER_LABEL } kind;
    size_t length;
};

/* "Aldric - ", "[Aldric] ", "Aldric> ", and a name or a role as a heading. */
static struct label bare_label_at(const char *text, const struct voices *voices)
{
    AUTO_ARENA struct arena scratch = {0};
    size_t bracket = *text == '[', length = bracket + strcspn(text + bracket, " \n]>");
    size_t end =
        bracket ? STARTS_WITH(text + length, "] ") : STARTS_WITH(text + length, " - ", "\n", "> ", " > ");
    if (!end || text[length + end] == '(' || strchr(".!?:,", text[length - (length > 0)]))
        return (struct label){0};
    word_row words = words_in(&scratch, arena_copy(&scratch, text, length));
    const struct word *name = words.count == 1 ? words.items : NULL;
    bool is_own = is_among(name, voices->speaker) || plays(name, "bare label");
    /* "Mira - you came!" speaks to her. */
    bool is_other =
        !STARTS_WITH(text + length, " - ") && (is_among(name, voices->others) || is_in(name, OTHER_ROLES));
    return (struct label){is_own ? OWN_LABEL : is_other ? OTHER_LABEL : NO_LABEL, length + end};
}

static bool is_all(word_row words, enum word_set set, const char *more)
{
    FOR_EACH (word, words)
        if (!is_in(word, set) && !is_among(word, more))
            return false;
    return true;
}

static bool is_title(word_row words)
{
    FOR_EACH (word, words)
        if (!word->is_capitalised && !word->is_number && !plays(word, "in a title"))
            return false;
    return true;
}

/* "Goblin merchant:", but not "Listen to me, troll:". */
static bool names_a_calling(word_row words)
{
    bool has_calling = false;
    FOR_EACH (word, words) {
        if (is_in(word, SMALL_WORDS))
            return false;
        has_calling |= plays(word, "calling");
    }
    return has_calling;
}

/* "Aldric:", "[Aldric]:", "Aldric says:", "Aldric (a dwarf):", "{{char}}:" or "Old Woman:". */
static struct label label_at(const char *text, const struct voices *voices)
{
    struct label bare = bare_label_at(text, voices);
    if (bare.kind != NO_LABEL)
        return bare;
    AUTO_ARENA struct arena scratch = {0};
    char *head = arena_copy(&scratch, text, strnlen(text, LONGEST_LABEL));
    size_t length = strcspn(head, ":"), wide = length_through(head, "：", length);
    bool is_smiley = length && STARTS_WITH(head + length - 1, " :)", " :(", " :D", " :P", " :p");
    if (!wide && (!head[length] || is_smiley))
        return (struct label){0};
    head[wide ? wide - strlen("：") : length] = '\0';
    length = wide ? wide : length + 1;
    bool runs_on = strpbrk(head, ".!?\"\n");
    head[strcspn(head, "(")] = '\0';
    word_row words = words_in(&scratch, head);
    if (runs_on || !words.count || words.count > MOST_WORDS)
        return (struct label){0};

    const struct word *first = words.items + (words.count > 1 && plays(words.items, "as"));
    if (is_among(first, voices->speaker))
        return (struct label){OWN_LABEL, length};
    /* "Mira, listen: ..." speaks to her. */
    if (strchr(head, ','))
        return (struct label){0};
    if (is_among(first, voices->others) || is_all(words, OTHER_ROLES, NULL))
        return (struct label){OTHER_LABEL, length};
    if (is_all(words, OWN_ROLES, voices->calling))
        return (struct label){OWN_LABEL, length};
    return (struct label){(words.count == 1 || is_title(words) || names_a_calling(words)) &&
                                  !words.items[0].is_number && !is_all(words, LEAD_INS, NULL)
                              ? OTHER_LABEL
                              : NO_LABEL,
                          length};
}

/* The length up to where a label could stand next: after the line, or after the sentence. */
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
        /* In a script a turn is one line, and a name after a dash is a signature. */
        bool is_signed =
            STARTS_WITH(text, "- ") && voices->speaker && strcasecmp(text + 2, voices->speaker) == 0;
        if (is_signed || (last.kind == OWN_LABEL && text[-1] == '\n'))
            break;
    }
    char *own = text_trim(arena_strdup(arena, text_string(&turn)));
    /* A second paragraph is somebody's answer or a remark, or else the first is reasoning. One line was
     * asked for, so a second is not trusted either, and the first may be a heading or lead up to a quotation.
     */
    bool has_paragraphs = strstr(own, "\n\n") || (*own != '"' && strstr(own, "\n\""));
    const char *first = strsep(&own, "\n");
    if (!has_paragraphs && (!own || strpbrk(first, ".!?") || strstr(first, "。")))
        return text_plain(arena, first);
    error_set("the reply is several paragraphs");
    return NULL;
}
