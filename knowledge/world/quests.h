/* Quests, and whether a character could take one. */
#pragma once

#include "knowledge/world/world.h"
#include "pipeline/event.h"

struct quest {
    uint32_t id;
    const char *title;
    int level; /* 0 or less: the taker's */
    int least_level, most_level;
    uint32_t races, classes; /* masks; 0 admits all */
    int32_t area;            /* below 0, a category such as a class or a holiday */
    int32_t exclusive_group;
    uint32_t next_in_chain, breadcrumb_for;
    LIST_OF(int32_t) prerequisites; /* any one will do; below 0, it has to be in the log */
    id_list previous_in_chain;
    npc_list givers, takers;

    bool is_defunct; /* disabled, or junk */
    bool is_unusual; /* seasonal, repeatable, for a group or PvP, or on terms that we do not check */
};

enum quest_standing { NOT_TAKEN, IN_LOG, REWARDED };

/* From quest id to a standing; read with quest_standing. */
MUST_CHECK int quest_log_load(struct db *characters, struct arena *arena, uint32_t guid, struct map *log);
enum quest_standing quest_standing(const struct map *log, uint32_t id);

/* Whether the quest log files the quest under that class, and not under a zone. */
bool quest_is_of_class(const struct quest *quest, int class_id);

bool quest_admits(const struct quest *quest, const struct character *who);

/* Whether the game's rules let the character take the quest, its giver apart. Where they depend on something
 * that we cannot see, the answer is no. */
bool quest_is_open_to(const struct world *world, const struct quest *quest, const struct character *who,
                      const struct map *log);
