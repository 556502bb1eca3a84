/* What a human reads of a story, and what it pays them. */
#pragma once

#include "knowledge/language/lines.h"
#include "knowledge/stories/episode.h"
#include "knowledge/world/geography.h"

/* A notice. Its slots also have player. `pin`, which may be NULL, marks their map, with the first slot as its
 * label. */
void narrate(struct batch *batch, const struct episode *episode, const struct character *reader,
             const char *topic, const struct slot *slots, const struct spot *pin);

/* The bot tells the episode's human, in a wording that they have not had lately. */
MUST_CHECK int narrate_as(struct batch *batch, const struct episode *episode, struct character bot,
                          struct command channel, const char *topic, const struct slot *slots);

/* A letter of the topics TOPIC and TOPIC.subject, with as much of the money as the day's cap leaves. */
MUST_CHECK int reward(struct batch *batch, const struct episode *episode, const struct character *human,
                      const char *topic, const struct slot *slots, int64_t copper);

/* A public fact of now, in the place of the note "place". */
struct fact fact_of_story(struct batch *batch, const struct episode *episode, const struct fact_kind *kind,
                          struct named doer, struct named object);

/* The story's own bot, those who saw the event, and where it was. */
void add_witnesses(struct arena *arena, struct fact *fact, const struct character *bot,
                   const struct event *seen);
