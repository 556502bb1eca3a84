/* The line templates by topic: the shipped ones of knowledge/language/english/lines/, and a realm's own over
 * them. docs/reference/lines.md has the format. */
#pragma once

#include "core/list.h"

struct topic {
    const char *name;
    LIST_OF(const char *) slots; /* a ? after the name marks one that may be unknown */
    LIST_OF(const char *) templates;
};

typedef LIST_OF(struct topic) topic_list;

const topic_list *line_topics(void);

/* NULL if there is none. */
const struct topic *topic_named(const char *name);

/* The shipped topics with the folder's files laid over them; "" means no folder. Nothing uses them yet. */
MUST_CHECK int topics_read(struct arena *arena, const char *folder, topic_list *topics);

/* For the whole process, while no other thread runs. The arena has to outlive their use. */
void topics_use(topic_list topics);
