/* Has the bots of a human's party and guild react to what happens to them. */
#include "handlers/companion/history.h"
#include "handlers/companion/reaction.h"

struct moment {
    const struct event *event;
    struct reaction reaction;
};

typedef LIST_OF(struct moment) moment_list;

static void fold(struct batch *batch, void *state, const struct event *event)
{
    moment_list *moments = state;
    if (!event_human(event))
        return;
    history_count(batch, event);
    LIST_ADD(
        batch->arena, *moments,
        (struct moment){event, is_fresh(batch, event) ? reaction_to(batch, event) : (struct reaction){0}});
    history_move_on(batch, event);
}

static int store(struct batch *batch, void *state)
{
    const moment_list *moments = state;
    FOR_EACH (moment, *moments) {
        if (event_is(moment->event, "emote"))
            TRY(emote_return(batch, moment->event));
        if (moment->reaction.occasion)
            TRY(reaction_offer(batch, moment->event, moment->reaction));
        TRY(guild_react(batch, moment->event));
    }
    return 0;
}

HANDLER(companion, .stage = STAGE_SPEECH,
        .on = HOOKS({"kill", fold}, {"death", fold}, {"login", fold}, {"level", fold}, {"loot", fold},
                    {"quest", fold}, {"zone", fold}, {"join", fold}, {"leave", fold}, {"emote", fold},
                    {"duel_over", fold}, {"achievement", fold}, {"resurrect", fold}, {"close_call", fold},
                    {"guild", fold}, {"weather", fold}, {"nightfall", fold}, {"flight", fold}, {"idle", fold},
                    {"fact:wipe", .fold_fact = history_note_wipe}),
        .state_size = sizeof(moment_list), .store = store, .erase = values_erase,
        .jobs = JOBS({"react after fights", 2 * SECOND, reactions_after_fights, .waits_for_backlog = true}));
