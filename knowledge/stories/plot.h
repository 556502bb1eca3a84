/* A kind of story. A handler that has one sets `.plot`, `.store = plot_hear` and `.jobs = PLOT_JOBS`, and
 * hooks the events that its episodes should hear of. The storyteller casts it. */
#pragma once

#include "knowledge/people/presence.h"
#include "knowledge/stories/episode.h"
#include "pipeline/handler.h"

struct plot {
    const char *kind;
    bool is_stormy;  /* it may attack or damage, and needs the pool or the script to act */
    bool takes_town; /* an admin may name a town, which `cast` then finds in the episode */
    int64_t gap;     /* the storyteller picks it for a human at most this often */

    /* Makes the first notes, among them "about" for lists. -ESRCH is a refusal, whose message says why. */
    int (*cast)(struct batch *batch, const struct event *scene, struct episode *episode);
    /* Moves it on, each second. `present` are all the humans in the game. */
    int (*tend)(struct batch *batch, struct episode *episode, presence_rows present);
    /* Each may be NULL. Of the script's reports, an episode hears only its own. */
    int (*hear)(struct batch *batch, struct episode *episode, const struct event *event);
    int (*hear_fact)(struct batch *batch, struct episode *episode, const struct fact *fact);
    /* When an admin or its human ends it: takes back what neither the script nor the pool would. */
    void (*undo)(struct batch *batch, const struct episode *episode);
};

MUST_CHECK int plot_hear(struct batch *batch, void *state);
MUST_CHECK int plot_tend(struct batch *batch, int64_t feed_time);
#define PLOT_JOBS(...) JOBS({"tend stories", SECOND, plot_tend, .waits_for_backlog = true}, ##__VA_ARGS__)

/* Ends it early, and tells its human so if they had been warned of it. */
void episode_call_off(struct batch *batch, struct episode *episode, const char *outcome, const char *reason);

/* NULL if they are not in the game. */
const struct presence_row *presence_among(presence_rows present, const struct character *human);

/* Why nothing should begin for a human who is like this, as words to follow their name; or NULL. */
const char *why_not_now(const struct presence_row *presence);

/* 1 if they have typed `.hs peace`. */
MUST_CHECK int wants_peace(struct db *db, const struct character *human);

/* Refuses, as a cast does, unless the pool can lend so many more bots. */
MUST_CHECK int check_bots(struct batch *batch, int count);

/* Whether the event is the script's report of this. */
bool is_report_of(const struct event *event, const char *news);
