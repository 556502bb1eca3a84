/* What the realm says, from the templates in knowledge/lines/. docs/lines.md has the format. */
#pragma once

#include "core/list.h"

struct slot {
    const char *name;
    const char *value; /* NULL if not known: templates that need it are passed over */
};

#define SLOTS(...) ((const struct slot[]){__VA_ARGS__, {0}})

/* Picks the wording. With one seed, successive turns go through all of a topic before any repeats. */
struct choice {
    uint64_t seed, turn;
};

/* Values go in as plain text: no line breaks, no | (the client's escape), and no second expansion. */
const char *line_for(struct arena *arena, const char *topic, struct choice choice, const struct slot *slots);

bool line_topic_exists(const char *topic);

struct topic {
    const char *name;
    LIST_OF(const char *) slots; /* a ? after the name marks one that may be unknown */
    LIST_OF(const char *) templates;
};

typedef LIST_OF(struct topic) topic_list;

const topic_list *line_topics(void);
