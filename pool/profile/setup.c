/* Reads the steps that come before the tasks. */
#include "knowledge/world/geography.h"
#include "pool/profile/sections.h"

enum { SMALLEST_PARTY = 2 };

static int read_party(struct node node, const struct profile *profile)
{
    TRY(node_object(node, STRINGS("do")));
    if (profile->roles.count < SMALLEST_PARTY || profile->roles.count > FULL_PARTY)
        return node_refuse(node, "a party has %d to %d bots, and the roster has %zu", SMALLEST_PARTY,
                           FULL_PARTY, profile->roles.count);
    return 0;
}

static int read_level(struct node node, struct profile *profile)
{
    TRY(node_object(node, STRINGS("do", "to", "above_bounty")));
    struct node to = node_member(node, "to"), above = node_member(node, "above_bounty");
    if (!to.json == !above.json)
        return node_refuse(node, "expected either \"to\" or \"above_bounty\"");
    if (to.json)
        return node_count(to, 1, HIGHEST_LEVEL, &profile->level->level);
    TRY(require_hunt(above, profile));
    profile->hunt.sets_level = true;
    return node_integer(above, -HIGHEST_LEVEL, HIGHEST_LEVEL, &profile->hunt.levels_above);
}

static int read_teleport(struct node node, struct profile *profile)
{
    TRY(node_object(node, STRINGS("do", "to")));
    if (profile->has_map && !is_open_world((struct spot){.map = (uint16_t)profile->plan->map}))
        return node_refuse(
            node, "bots are teleported only to the continents (maps 0, 1, 530 and 571), not to map %u",
            profile->plan->map);
    struct node to = node_member(node, "to");
    if (!json_is_string(to.json))
        return read_point(to, &profile->teleport->to);
    if (node_word(to, STRINGS("bounty")) < 0)
        return node_refuse(to, "expected [x, y, z] or \"bounty\"");
    profile->hunt.sets_teleport = true;
    return require_hunt(to, profile);
}

static int read_step(struct node node, struct profile *profile, pb_step *step)
{
    static const Plan__StepKind kinds[] = {SETUP_STEP(PARTY), SETUP_STEP(LEVEL), SETUP_STEP(TELEPORT)};
    pb_step **steps[] = {&profile->party, &profile->level, &profile->teleport};
    int verb = read_verb(node, STRINGS("party", "level", "teleport"));
    TRY(verb);
    if (*steps[verb])
        return node_refuse(node, "the set-up has this step already");
    *steps[verb] = step;
    step->kind = kinds[verb];
    if (step->kind == SETUP_STEP(PARTY))
        return read_party(node, profile);
    return step->kind == SETUP_STEP(LEVEL) ? read_level(node, profile) : read_teleport(node, profile);
}

int read_setup(struct node setup, struct profile *profile)
{
    if (setup.json && !json_is_array(setup.json))
        return node_refuse(setup, "expected a list of steps");
    LIST_OF(pb_step *) steps = {0};
    for (size_t i = 0; i < json_array_size(setup.json); i++) {
        pb_step *step = PB_NEW(setup.arena, plan__step);
        TRY(read_step(node_item(setup, i), profile, step));
        LIST_ADD(setup.arena, steps, step);
    }
    profile->plan->setup = steps.items;
    profile->plan->n_setup = steps.count;
    return 0;
}
