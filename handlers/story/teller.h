/* Starting and stopping stories, for the storyteller's own choice and for an admin's. */
#pragma once

#include "knowledge/stories/plot.h"
#include "pipeline/cli/invocation.h"

/* Inside a transaction. `name` is a human's, or a town's. -ESRCH and -EINVAL are refusals that say why. */
MUST_CHECK int story_start(struct batch *batch, const char *kind, const char *name, uint64_t *id);
MUST_CHECK int story_stop(struct batch *batch, uint64_t id);

/* Ends all that are under way for that persona. */
MUST_CHECK int stories_decline(struct batch *batch, uint64_t human);

/* A job: ends what may not go on, and begins something for each human whose time has come. */
MUST_CHECK int tell_stories(struct batch *batch, int64_t feed_time);

/* The storyteller begins nothing for them before then. */
void put_off_stories(struct batch *batch, uint64_t human, int64_t until);

/* commands.c */
extern const struct lookup story_lookups[];
extern const struct cli_command story_commands[];
