/* What a handler without tables keeps: named numbers and texts, each of a character or of the realm. They are
 * read when first used, written with the batch, and follow their character as any persona column does. */
#pragma once

#include "pipeline/batch.h"

enum { LONGEST_VALUE_TEXT = 4096 }; /* bytes */

struct value {
    int64_t number;
    const char *text; /* NULL for none */
};

/* Of the handler that is running. `persona` is 0 for the realm's. These may be called from a fold: if the
 * database fails them, they give zeros and the handler fails when it returns. */
struct value value_get(struct batch *batch, const char *name, uint64_t persona);
void value_set(struct batch *batch, const char *name, uint64_t persona, struct value value);

/* Adds to the number, and returns the total. */
int64_t batch_count(struct batch *batch, const char *name, const struct character *who, int64_t by);

/* Whether `gap` has passed at `at` since this last returned true. */
bool batch_rested(struct batch *batch, const char *name, uint64_t persona, int64_t at, int64_t gap);

/* {guid, name, number} of the characters with the highest numbers. */
MUST_CHECK int values_top(struct batch *batch, const char *name, int64_t limit, json_t **rows);

/* A handler's `.erase`, if `.hs forget` is to drop all of its values of a character. */
MUST_CHECK int values_erase(struct batch *batch, uint64_t persona, const char *name);

/* For the host. The first is a failure of those calls if there was one, or else `outcome`. */
MUST_CHECK int values_outcome(const struct batch *batch, int outcome);
MUST_CHECK int values_store(struct batch *batch);

size_t values_mark(const struct batch *batch);
void values_undo(struct batch *batch, size_t mark);

/* {name, guid, number, text} of each value that the running handler has changed. */
json_t *values_changed(const struct batch *batch);
