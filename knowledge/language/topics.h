/* The line templates by topic, in the language being spoken. Every language has the topics and slots that
 * English has. docs/reference/lines.md has the format. */
#pragma once

#include "knowledge/language/language.h"

struct topic {
    const char *name;
    string_list slots; /* a ? after the name marks one that may be unknown */
    string_list templates;
    bool is_own;      /* the realm has replaced the shipped wordings */
    bool is_stand_in; /* the language lacks it, so the wordings are another topic's, or English */
};

typedef LIST_OF(struct topic) topic_list;

const topic_list *line_topics(void);

/* NULL if there is none. */
const struct topic *topic_named(const char *name);
struct topic *topic_among(topic_list topics, const char *name);

/* A copy to lay a realm's own over. */
topic_list shipped_topics(struct arena *arena, const struct language *language);

/* Whether a language may do without it: a voice can speak as the plain one does. */
bool is_optional_topic(struct arena *arena, const char *name);

/* Makes these the realm's topics, and sets the style of every language. Call it while no other thread runs.
 * The topics have to outlive their use. */
void topics_use(topic_list topics, bool speak_as_players);

/* -EBADMSG, with the topic that was probably meant. */
MUST_CHECK int no_such_topic(const char *name);
