/* Quests, and whether a character could take one. */
#pragma once

#include "knowledge/world/world.h"
#include "pipeline/event.h"

/* The game's own order: four creatures or objects, and then six items. */
enum { KILL_OBJECTIVES = 4, OBJECTIVES = 10, TURN_IN = -1 };

struct objective {
    int32_t entry; /* of a creature or an item; below 0, of an object; 0 for none */
    int count;
};

/* Where the client's map shows an objective. */
struct mark {
    int objective; /* its place among the quest's, or TURN_IN; past them for somewhere to go */
    struct spot spot;
};

struct quest {
    uint32_t id;
    const char *title, *summary; /* the summary may be empty */
    int level;                   /* 0 or less: the taker's */
    int least_level, most_level;
    uint32_t races, classes; /* masks; 0 admits all */
    int32_t area;            /* below 0, a category such as a class or a holiday */
    int32_t exclusive_group;
    uint32_t next_in_chain, breadcrumb_for;
    LIST_OF(int32_t) prerequisites; /* any one will do; below 0, it has to be in the log */
    id_list previous_in_chain;
    npc_list givers, takers;
    struct objective objectives[OBJECTIVES];
    LIST_OF(struct mark) marks;
    const struct dungeon *dungeon; /* in which it is done, or NULL */
    int32_t money;
    id_list rewards, choices; /* items: all of the first, and one of the second */
    bool is_daily, is_for_a_group;

    bool has_terms; /* seasonal, or on terms that we do not check */

    bool is_defunct; /* disabled, or junk */
    bool is_unusual; /* that, or repeatable, or for a group or PvP */
};

enum quest_standing { NOT_TAKEN, IN_LOG, REWARDED };

/* `log` goes from a quest's id to its standing. */
enum quest_standing quest_standing(const struct map *log, uint32_t id);

/* Whether the quest log files the quest under that class, and not under a zone. */
bool quest_is_of_class(const struct quest *quest, int class_id);

/* The same for a profession, by its key. */
bool quest_is_of_trade(const struct quest *quest, const char *key);

/* Whether the item or creature is one of its objectives. */
bool quest_wants(const struct quest *quest, struct thing thing);

bool quest_admits(const struct quest *quest, const struct character *who);

/* Whether the game's rules let the character take the quest, its giver apart. Where they depend on something
 * that we cannot see, the answer is no. */
bool quest_is_open_to(const struct world *world, const struct quest *quest, const struct character *who,
                      const struct map *log);

bool quest_has_prerequisite(const struct world *world, const struct quest *quest, const struct map *log);
