/* A beam search through the line, by the word model. */
#include "knowledge/language/readings.h"

#include "core/text.h"
#include "knowledge/language/dictionary.h"

enum { BEAM = 24, MOST_READINGS = 12 };

/* In nats, on top of what the word model asks. */
#define PADDING 5.0
#define TYPO 3.5
#define TYPO_INTO_A_WORD 8.5
#define FOREIGN_WORD 2.0

/* A way on from one of the line's words. With no tokens, it passes over them. */
struct step {
    token_list tokens;
    size_t to;
    double cost;
};

typedef LIST_OF(struct step) step_list;

struct path {
    const struct path *earlier;
    const struct step *step;
    struct history history;
    double cost;
};

typedef LIST_OF(struct path) path_list;

static void add_word(struct arena *arena, step_list *steps, const char *text, const struct known_word *known,
                     size_t at, double cost)
{
    struct step step = {.to = at + 1, .cost = cost};
    for (size_t i = 0; known && i < known->standard.count; i++)
        LIST_ADD(arena, step.tokens, (struct token){known->standard.items[i], .at = at});
    if (!step.tokens.count)
        LIST_ADD(arena, step.tokens, (struct token){text, .at = at});
    LIST_ADD(arena, *steps, step);
}

static void add_corrections(struct arena *arena, const struct phrasebook *book, const struct word *word,
                            size_t at, step_list *steps)
{
    enum { COMMON = 30, SURE_LENGTH = 5 }; /* a shorter word has to begin right */
    const struct known_word *own = known_word(book, word->plain);
    bool is_a_word = own || is_ordinary(word) || is_also_a_name(word);
    size_t length = strlen(word->plain);
    if (length < 2 || word->is_ideographic || (own && (own->uses >= COMMON || own->standard.count)))
        return;
    FOR_EACH (item, book->vocabulary) {
        const struct known_word *known = *item;
        if (known != own && (length > 2 || text_is_swap(word->plain, known->text)) &&
            (!is_a_word || known->uses >= COMMON) &&
            (*known->text == *word->plain || length >= SURE_LENGTH ||
             text_is_swap(word->plain, known->text)) &&
            text_within_a_typo(word->plain, length, known->text, known->length))
            add_word(arena, steps, known->text, known, at, is_a_word ? TYPO_INTO_A_WORD : TYPO);
    }
}

static step_list steps_from(struct arena *arena, const struct phrasebook *book, word_row line,
                            mention_list mentions, size_t at)
{
    step_list steps = {0};
    const struct word *word = &line.items[at];
    const struct known_word *known = known_word(book, word->plain);
    bool is_a_word = !word->is_number || (known && known->standard.count);
    FOR_EACH (mention, mentions) {
        if (mention->from != at)
            continue;
        struct step step = {.to = mention->to, .cost = mention->cost};
        LIST_ADD(arena, step.tokens,
                 (struct token){mention->kind == THING_EARLIER ? word->plain : NULL, mention->kind, mention,
                                at, mention->kind == THING_EARLIER ? mention->things.items->id : 0});
        if (!mention->kind) /* the name of whoever is asked */
            step.tokens.count = 0;
        LIST_ADD(arena, steps, step);
        is_a_word &= !mention->is_certain;
    }
    if (!is_a_word)
        return steps;
    add_word(arena, &steps, word->plain, known, at,
             word->is_number || !(known || is_ordinary(word)) ? FOREIGN_WORD : 0);
    add_corrections(arena, book, word, at, &steps);
    if (has_role(book, word->plain, "filler"))
        LIST_ADD(arena, steps, (struct step){.to = at + 1, .cost = PADDING});
    return steps;
}

/* Keeps the list in order, and no longer than the beam. */
static void keep_if_likely(path_list *paths, struct path path)
{
    if (paths->count == BEAM && path.cost >= LIST_LAST(*paths).cost)
        return;
    size_t place = paths->count < BEAM ? paths->count++ : BEAM - 1;
    for (; place > 0 && path.cost < paths->items[place - 1].cost; place--)
        paths->items[place] = paths->items[place - 1];
    paths->items[place] = path;
}

static void add_tokens(struct arena *arena, const struct path *path, token_list *tokens)
{
    if (!path->step)
        return;
    add_tokens(arena, path->earlier, tokens);
    FOR_EACH (token, path->step->tokens)
        LIST_ADD(arena, *tokens, *token);
}

reading_list readings_of(struct arena *arena, const struct phrasebook *book, word_row line,
                         mention_list mentions)
{
    path_list *arrived = arena_alloc(arena, (line.count + 2) * sizeof *arrived),
              *ended = &arrived[line.count + 1];
    for (path_list *paths = arrived; paths <= ended; paths++)
        paths->items = arena_alloc(arena, BEAM * sizeof *paths->items);
    keep_if_likely(arrived, (struct path){0});
    for (size_t at = 0; at < line.count; at++) {
        step_list steps = steps_from(arena, book, line, mentions, at);
        FOR_EACH (step, steps) {
            FOR_EACH (earlier, arrived[at]) {
                struct path path = {earlier, step, earlier->history, earlier->cost + step->cost};
                FOR_EACH (token, step->tokens)
                    path.cost += word_model_cost(&book->word_model, &path.history, token);
                keep_if_likely(&arrived[step->to], path);
            }
        }
    }
    FOR_EACH (path, arrived[line.count]) {
        if (!path->history.last)
            continue;
        path->cost += word_model_cost(&book->word_model, &path->history, NULL);
        keep_if_likely(ended, *path);
    }

    reading_list readings = {0};
    for (size_t i = 0; i < MIN(ended->count, (size_t)MOST_READINGS); i++) {
        LIST_ADD(arena, readings, (struct reading){.cost = ended->items[i].cost});
        add_tokens(arena, &ended->items[i], &LIST_LAST(readings).tokens);
    }
    return readings;
}

const char *reading_text(struct arena *arena, token_list tokens)
{
    struct text text = {.arena = arena};
    FOR_EACH (token, tokens) {
        const char *word = token->word ? token->word : thing_kind_name(token->kind);
        const char *unknown = token->mention ? token->mention->unknown : NULL;
        text_addf(&text, token->kind && !unknown ? "%s{%s}" : "%s%s", text.length ? " " : "",
                  unknown ? unknown : word);
    }
    return text_string(&text);
}
