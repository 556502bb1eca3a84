/* The line templates by topic: the shipped ones of knowledge/language/english/lines/, and a realm's own over
 * them. docs/reference/lines.md has the format. */
#pragma once

#include "core/list.h"
#include "core/string_list.h"

struct topic {
    const char *name;
    string_list slots; /* a ? after the name marks one that may be unknown */
    string_list templates;
    bool is_own; /* the realm has replaced the shipped wordings */
};

typedef LIST_OF(struct topic) topic_list;

const topic_list *line_topics(void);

/* NULL if there is none. */
const struct topic *topic_named(const char *name);

/* The shipped topics with the folder's files laid over them; "" means no folder. They take effect with
 * topics_use. */
MUST_CHECK int topics_read(struct arena *arena, const char *folder, topic_list *topics);

/* Gives each topic the wordings of player.TOPIC, where there is one. Every voice gets the plain one's. */
void topics_speak_as_players(struct arena *arena, topic_list topics);

/* Makes these the topics of the whole process. Call it while no other thread runs. The arena has to outlive
 * their use. */
void topics_use(topic_list topics);

/* -EBADMSG, with the topic that was probably meant. */
MUST_CHECK int no_such_topic(const char *name);
