/* A profile as it was written: a plan that lacks its candidates, and whatever depends on its bounty. */
#pragma once

#include "core/list.h"
#include "core/string_list.h"
#include "knowledge/world/peoples.h"
#include "pool/common/protocol.h"

enum {
    LARGEST_PROFILE = 256 * 1024,
    HIGHEST_LEVEL = 80,
    FULL_PARTY = 5,
    WIDEST_GROUND = 60,
    LONGEST_LEG = 250
};

/* One for each of the plan's slots. */
struct role {
    pb_slot *slot;
    const char *path;
    const char *name; /* NULL for any bot that fits */
    bool goes_by_bounty;
    int least_above, most_above; /* the bounty's level */
};

struct hunt {
    pb_task *task; /* NULL if the profile has no hunt */
    const char *path;
    uint32_t entry; /* with neither this nor a name, any bounty will do */
    const char *name;
    bool sets_level, sets_teleport;
    int levels_above;
};

struct profile {
    pb_plan *plan;
    bool has_map;
    enum faction faction;
    LIST_OF(struct role) roles;
    string_list stage_paths;
    pb_step *party, *level, *teleport; /* among the plan's steps, or NULL */
    struct hunt hunt;
};

/* Needs no database. A refusal is -EBADMSG, and starts with the path to the key or with a line and column. */
MUST_CHECK int profile_read(struct arena *arena, const char *bytes, size_t length, size_t most_bots,
                            struct profile *profile);

/* "Brom", or "a priest of level 8 to 12". */
void role_set_label(struct arena *arena, const struct role *role);

/* Refuses a leg that is too long, of those whose ends are known so far. */
MUST_CHECK int profile_check_legs(const struct profile *profile);
