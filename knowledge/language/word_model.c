/* Trigrams, smoothed by Kneser and Ney's method. */
#include "knowledge/language/word_model.h"

#include "core/random.h"
#include "knowledge/language/words.h"

#include <math.h>

#define DISCOUNT 0.8
#define UNSEEN 0.05 /* a word that no example has counts as this much of one sighting */

/* Of a run of tokens: how often it was seen, and how often and by how many others it was followed. */
struct count {
    uint32_t seen, followed, followers;
};

static uint64_t id_of(const struct token *token)
{
    if (!token)
        return 3; /* which is no kind */
    if (token->kind & NAMED_THINGS)
        return THING_DUNGEON;
    return token->kind ? token->kind : hash_of_word(token->word);
}

static struct map_key single(uint64_t id)
{
    return PAIR_KEY(UINT64_MAX, id);
}

/* Returns whether the run is new. */
static bool count_run(struct arena *arena, struct word_model *model, struct map_key start,
                      struct map_key whole)
{
    struct count *before = map_ensure(arena, &model->counts, start, sizeof *before);
    struct count *run = map_ensure(arena, &model->counts, whole, sizeof *run);
    before->followed++;
    before->followers += !run->seen;
    return !run->seen++;
}

void word_model_train(struct arena *arena, struct word_model *model, example_lines examples)
{
    FOR_EACH (example, examples) {
        struct history history = {0};
        for (size_t i = 0; i <= example->tokens.count; i++) {
            uint64_t id = id_of(i < example->tokens.count ? &example->tokens.items[i] : NULL);
            /* A shorter run counts once for each different token before it. */
            if (count_run(arena, model, PAIR_KEY(history.before, history.last),
                          PAIR_KEY(random_mix(history.before, history.last), id)) &&
                count_run(arena, model, single(history.last), PAIR_KEY(history.last, id))) {
                ((struct count *)map_ensure(arena, &model->counts, single(id), sizeof(struct count)))->seen++;
                model->pairs++;
            }
            history = (struct history){history.last, id};
        }
    }
}

static double blend(const struct word_model *model, struct map_key start, struct map_key whole,
                    double otherwise)
{
    const struct count *before = map_get(&model->counts, start);
    if (!before || !before->followed)
        return otherwise;
    const struct count *run = map_get(&model->counts, whole);
    return ((run && run->seen ? run->seen - DISCOUNT : 0) + DISCOUNT * before->followers * otherwise) /
           before->followed;
}

double word_model_cost(const struct word_model *model, struct history *history, const struct token *token)
{
    uint64_t id = id_of(token);
    const struct count *alone = map_get(&model->counts, single(id));
    double chance = (alone ? alone->seen : UNSEEN) / (double)model->pairs;
    chance = blend(model, single(history->last), PAIR_KEY(history->last, id), chance);
    chance = blend(model, PAIR_KEY(history->before, history->last),
                   PAIR_KEY(random_mix(history->before, history->last), id), chance);
    *history = (struct history){history->last, id};
    return -log(chance);
}
