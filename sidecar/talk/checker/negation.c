/* An answer that holds its row may still take it back. */
#include "sidecar/talk/checker/checks.h"

/* If the grounds say no themselves, the line may say it in any words. */
static const char *unless_given(const struct checking *checking, enum phrase_kind kind, const char *fault)
{
    return holds_phrase(kind, checking->given) ? NULL : check_phrases(checking, kind, fault);
}

/* "Vexa isn't" or "not your rival", whatever the verb. */
static const char *check_negated_words(const struct checking *checking)
{
    word_row line = checking->line, first_row = words_in(checking->arena, checking->grounds->first_row);
    if (!first_row.count || holds_phrase(NEGATIONS, checking->given))
        return NULL;
    for (size_t at = 0; at < line.count; at++) {
        if (checking->is_idiom[at] || !phrase_at(NEGATIONS, line, at))
            continue;
        if (line.items[at].gap == GAP_SPACE && line.items[at - 1].key == LIST_LAST(first_row).key)
            return objection_to(checking, "denies its row with", at - 1, 2);
        size_t last = at;
        const struct word *next;
        while ((next = word_after(line, last++)) && set_has(LINKING_WORDS, next->hash))
            continue;
        if (next && !set_has(SMALL_WORDS, next->hash) && row_holds(checking->given, next, 1))
            return objection_to(checking, "denies its row with", at, last - at + 1);
    }
    return NULL;
}

const char *check_negation(const struct checking *checking)
{
    bool is_mail = strchr(checking->text, '\n');
    if (checking->grounds->is_free || is_mail)
        return NULL;
    const char *objection = unless_given(checking, IGNORANCE, "disclaims its row with");
    if (!objection)
        objection = unless_given(checking, DENIALS, "denies its row with");
    return objection ? objection : check_negated_words(checking);
}
