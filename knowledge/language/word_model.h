/* How likely a word is after the two before it, by the examples. This is what tells a name from the words
 * round it: "where is {thing}" is a likelier line than "{thing} is hogger". */
#pragma once

#include "core/map.h"
#include "knowledge/language/token.h"

struct word_model {
    struct map counts;
    size_t pairs; /* different ones */
};

/* The last two tokens. A zeroed one is the start of a line. */
struct history {
    uint64_t before, last;
};

void word_model_train(struct arena *arena, struct word_model *model, example_lines examples);

/* In nats, and moves the history on. A NULL token is the end of the line. */
double word_model_cost(const struct word_model *model, struct history *history, const struct token *token);
