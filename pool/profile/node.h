/* A JSON value that knows its path, so that each refusal can say where. All refusals are -EBADMSG. */
#pragma once

#include "core/error.h"
#include "core/string_list.h"
#include "core/text.h"

#include <jansson.h>

struct node {
    struct arena *arena;
    json_t *json;     /* NULL for a key that is absent */
    const char *path; /* "tasks[2].route"; empty at the top */
};

struct node node_member(struct node object, const char *key);
struct node node_item(struct node list, size_t index);

/* What somebody wrote, made fit to be repeated in a refusal. */
const char *node_echo(struct arena *arena, const char *text);
void node_blame(struct node node, const char *format, ...) PRINTF_LIKE(2, 3);
#define node_refuse(node, ...) (node_blame(node, __VA_ARGS__), -EBADMSG)

/* An object with no keys but these. */
MUST_CHECK int node_object(struct node node, const char *const *keys);

/* `noun` is what it lists, in the plural. */
MUST_CHECK int node_list(struct node node, size_t least, size_t most, const char *noun);

/* Returns the word's index. Letter case does not matter. */
MUST_CHECK int node_word(struct node node, const char *const *words);

MUST_CHECK int node_required(struct node node);

/* These leave the value alone if the node is absent. */
MUST_CHECK int node_text(struct node node, size_t most_characters, const char **text);
MUST_CHECK int node_switch(struct node node, int *is_on);
MUST_CHECK int node_integer(struct node node, int least, int most, int *value);
MUST_CHECK int node_count(struct node node, int least, int most, uint32_t *value);
MUST_CHECK int node_yards(struct node node, double least, double most, float *yards);
MUST_CHECK int node_duration(struct node node, int64_t least, int64_t most, uint32_t *milliseconds);
