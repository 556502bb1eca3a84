/* The storyteller: it follows how each human's evening goes, and teller.c picks what happens next. */
#include "handlers/story/teller.h"

#define AFTER_A_DEATH (10 * MINUTE)

static void see_login(struct batch *batch, void *state, const struct event *login)
{
    (void)state;
    if (!login->actor->bot)
        put_off_stories(batch, persona_of(login->actor), login->at + batch->settings->story_quiet);
}

static void see_death(struct batch *batch, void *state, const struct event *death)
{
    (void)state;
    if (!death->target->bot)
        put_off_stories(batch, persona_of(death->target),
                        death->at + MIN(AFTER_A_DEATH, batch->settings->story_quiet));
}

static void see_wipe(struct batch *batch, void *state, const struct fact *wipe)
{
    (void)state;
    FOR_EACH (human, wipe->humans)
        put_off_stories(batch, *human, wipe->at + batch->settings->story_quiet);
}

/* story.pace is its switch. */
HANDLER(story, .is_always_on = true,
        .on = HOOKS({"login", see_login}, {"death", see_death}, {"fact:wipe", .fold_fact = see_wipe}),
        .jobs = JOBS({"tell stories", 10 * SECOND, tell_stories, .waits_for_backlog = true}),
        .lookups = story_lookups, .commands = story_commands,
        .counts = COUNTS({"live_stories", "Stories that are under way.",
                          "hearsay_stories WHERE live = TRUE"}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_stories", "human", DISOWN_ROWS}));
