/* Files of lines that people write, read strictly: each mistake is an error with its file and line. */
#pragma once

#include "knowledge/language/topics.h"

/* The language's shipped topics with the folder's files laid over them; "" means no folder. They take effect
 * with topics_use. */
MUST_CHECK int topics_read(struct arena *arena, const struct language *language, const char *folder,
                           topic_list *topics);

/* Adds the topics of one file's text to `own`. `shipped` has the slots, and what a [+topic] adds to. */
MUST_CHECK int topics_parse(struct arena *arena, topic_list shipped, const char *path, const char *text,
                            topic_list *own);
