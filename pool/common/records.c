#include "pool/common/records.h"

#include "core/string_list.h"
#include "core/text.h"

static const char *const match_state_names[MATCH_STATE_COUNT + 1] = {
    "queued", "gathering", "setting up", "running", "done", "failed", "stopped",
};

const char *match_state_name(enum match_state state)
{
    return match_state_names[state];
}

enum match_state match_state_named(const char *name)
{
    int state = strings_index(match_state_names, name);
    return state < 0 ? MATCH_FAILED : (enum match_state)state;
}

static const struct {
    const char *name, *words;
} standings[STANDING_COUNT] = {
    [STANDING_UNKNOWN] = {"", "is refused by the game"},
    [STANDING_FREE] = {"free", "is free"},
    [STANDING_TAKING] = {"taking", "has not been handed over by the game"},
    [STANDING_HELD] = {"held", "is held"},
    [STANDING_ABANDONED] = {"abandoned", "was let go while the coordinator was away"},
    [STANDING_OFFLINE] = {"offline", "is offline"},
    [STANDING_HUMAN] = {"human", "is played by a human"},
    [STANDING_HUMANS_ACCOUNT] = {"humans_account", "is a human's character"},
    [STANDING_HUMAN_PARTY] = {"human_party", "is in a human's party"},
    [STANDING_BUSY] = {"busy", "is in a battleground, on a flight or the like"},
    [STANDING_DEAD] = {"dead", "is dead"},
    [STANDING_FULL] = {"full", "would be more than the script's pool.max_bots"},
    [STANDING_UNABLE] = {"unable", "cannot be steered by this engine; the game's log says what it lacks"},
};

enum standing standing_named(const char *name)
{
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        if (text_equal(name, standings[standing].name))
            return standing;
    return STANDING_UNKNOWN;
}

const char *standing_words(enum standing standing)
{
    return standings[standing].words;
}

const char *remedy_name(Communication__Remedy remedy)
{
    static const char *const names[] = {NULL, "retry", "side-step", "go back", "give up"};
    return (size_t)remedy < COUNT_OF(names) ? names[remedy] : NULL;
}

struct order_record order_of(const pb_command *command)
{
    struct order_record order = {.match = command->lease->match,
                                 .bot = command->lease->bot,
                                 .epoch = command->lease->epoch,
                                 .version = command->expected_version,
                                 .sequence = command->sequence,
                                 .verb = verb_name(command->verb)};
    if (command->verb == VERB(MOVE)) {
        order.x = command->to->x;
        order.y = command->to->y;
        order.z = command->to->z;
    } else if (command->verb == VERB(WAIT)) {
        order.amount = command->duration_ms;
    } else {
        order.target = command->target;
        order.amount = command->verb == VERB(ATTACK) ? command->range : 0;
    }
    return order;
}

bool changes_are_empty(const struct changes *changes)
{
    return !changes->matches.count && !changes->leases.count && !changes->orders.count &&
           !changes->stuck.count;
}
