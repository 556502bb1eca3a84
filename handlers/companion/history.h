/* What companions know of a human's past. It is noted whether or not anyone is there to speak of it. */
#pragma once

#include "handlers/handler.h"
#include "knowledge/people/characters.h"

/* The counts below include the event once this has been called. */
void history_count(struct batch *batch, const struct event *event);

/* The rest is about earlier times, and so is noted after the reaction. */
void history_move_on(struct batch *batch, const struct event *event);
void history_note_wipe(struct batch *batch, void *state, const struct fact *wipe);

/* How often the event's human has killed that boss, died to that killer, or entered that zone. For a common
 * kill or a quest handed in, how many there have been today. */
int64_t times_so_far(struct batch *batch, const struct event *event);

/* Whether most of the human's party have just died, and two companions at least. */
bool is_party_falling(struct batch *batch, const struct event *event);

/* Whether this creature or character is who last killed the human, within the hour. */
bool is_revenge(struct batch *batch, const struct event *event, const char *name);

/* On the human's last visit to the event's zone: who killed them, and which companion wiped with them. Or
 * NULL. */
const char *killer_last_time(struct batch *batch, const struct event *event);
const struct character *fellow_in_last_wipe(struct batch *batch, const struct event *event);

/* For how long the bot has not been in the human's party; below 0 if it is not known ever to have been. */
int64_t time_apart(struct batch *batch, const struct event *event, const struct character *bot);
