/* Tells what a line is after: one linear classifier for each label, trained from the examples. */
#pragma once

#include "core/ids.h"
#include "knowledge/language/token.h"
#include <stdio.h>

struct classifier {
    size_t labels;
    uint64_t digest;  /* of its examples */
    id_list features; /* sorted hashes */
    uint32_t *starts; /* of each feature's weights, and where the last one's end */
    struct weight *weights;
};

/* Takes the weights that the build has trained, if those are for the same examples. */
void classifier_train(struct arena *arena, struct classifier *classifier, example_lines examples,
                      size_t labels);

/* One for each label: about 1 for a line like its examples, and about -1 for one like the others'. */
float *classifier_scores(struct arena *arena, const struct classifier *classifier, token_list tokens);

/* For tools/train.c, whose output the build puts between these two. */
void classifier_write(const struct classifier *classifier, FILE *file);
extern char trained_start[], trained_end[];
