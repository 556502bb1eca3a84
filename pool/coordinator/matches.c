#include "core/text.h"
#include "pool/coordinator/state.h"

#include <inttypes.h>
#include <stdio.h>

struct match *match_find(const struct coordinator *coordinator, uint64_t id)
{
    struct match *match;
    HASH_FIND(hh, coordinator->matches, &id, sizeof id, match);
    return match;
}

bool match_is_over(const struct match *match)
{
    return match->record.state >= MATCH_DONE;
}

bool coordinator_knows_match(const struct coordinator *coordinator, uint64_t match)
{
    return match_find(coordinator, match) != NULL;
}

void coordinator_add_match(struct coordinator *coordinator, const struct match_record *record,
                           const pb_plan *plan)
{
    struct match *match = must_allocate(1, sizeof *match);
    pb_plan none = PLAN__PLAN__INIT;
    bool is_sound = plan_is_sound(plan);
    match->record = *record;
    match->plan = pb_keep(is_sound ? plan : &none);
    match->roster = must_allocate(match->plan->n_slots, sizeof *match->roster);
    match->step_began = coordinator->pace.clock;
    HASH_ADD(hh, coordinator->matches, record.id, sizeof match->record.id, match);
    if (!is_sound)
        match_end(coordinator, match, MATCH_FAILED, "its plan cannot be read");
}

void match_free(struct coordinator *coordinator, struct match *match)
{
    HASH_DEL(coordinator->matches, match);
    PB_DROP(match->plan);
    free(match->roster);
    free(match);
}

void match_wait_for(struct match *match, const char *reason)
{
    AUTO_ARENA struct arena arena = {0};
    if (text_equal(match->record.reason, reason))
        return;
    snprintf(match->record.reason, sizeof match->record.reason, "%s",
             text_cut(text_plain(&arena, reason), LONGEST_REASON));
    match->is_changed = true;
}

void match_enter(struct coordinator *coordinator, struct match *match, enum match_state state)
{
    match->record.state = state;
    match->record.reason[0] = '\0';
    match->step_began = coordinator->pace.clock;
    match->is_changed = true;
}

void match_end(struct coordinator *coordinator, struct match *match, enum match_state state,
               const char *reason)
{
    if (match_is_over(match))
        return;
    reason = arena_strdup(&coordinator->arena, reason);
    match_enter(coordinator, match, state);
    match_wait_for(match, reason);
    FOR_EACH_MEMBER (bot, match)
        lease_dismiss(coordinator, bot);
}

void coordinator_stop_match(struct coordinator *coordinator, uint64_t id)
{
    struct match *match = match_find(coordinator, id);
    if (match)
        match_end(coordinator, match, MATCH_STOPPED, "by `hearsay pool stop`");
}

void match_lose(struct coordinator *coordinator, struct bot *bot, const char *what_happened)
{
    struct match *match = bot->match;
    const char *reason =
        arena_printf(&coordinator->arena, "%s (guid %" PRIu32 ") %s",
                     match->plan->slots[bot->lease.slot]->label, bot->lease.bot, what_happened);
    if (bot_takes_part(bot))
        lease_dismiss(coordinator, bot);
    match->record.lost++;
    match->is_changed = true;
    if (match->record.state != MATCH_RUNNING || match->record.lost > match->plan->may_lose)
        match_end(coordinator, match, MATCH_FAILED, reason);
    else
        match_wait_for(match, reason);
}

/* The first member that the game has placed says which instance it is. */
static void lose_strays(struct coordinator *coordinator, struct match *match)
{
    const pb_snapshot *first = NULL;
    FOR_EACH_MEMBER (bot, match) {
        if (!bot_is_held(bot))
            continue;
        const pb_snapshot *where = bot->seen.snapshot;
        if (where->map != match->plan->map || (first && where->instance != first->instance))
            match_lose(coordinator, bot, "is on another map or instance than the match");
        else if (!first)
            first = where;
    }
}

void match_tend(struct coordinator *coordinator, struct match *match)
{
    if (match->record.state == MATCH_GATHERING)
        gathering_tend(coordinator, match);
    if (match->record.state == MATCH_SETTING_UP)
        setup_tend(coordinator, match);
    if (match->record.state == MATCH_RUNNING)
        lose_strays(coordinator, match);
    if (match->record.state == MATCH_RUNNING)
        tasks_tend(coordinator, match);
}
