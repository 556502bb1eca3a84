/* What is known of whoever asks: their quest log, and their party. */
#pragma once

#include "knowledge/world/quests.h"

struct log_entry {
    const struct quest *quest;
    bool is_complete;
    int done[OBJECTIVES];
};

struct quest_log {
    LIST_OF(struct log_entry) entries;
    struct map wanted; /* by kind and id: the quests, and whom and what they send one after */
};

/* From the event's payload if the script has put the log there, and else as the game last saved it. */
MUST_CHECK int quest_log_load(struct db *characters, struct arena *arena, const struct world *world,
                              uint32_t guid, struct cell payload, struct quest_log *log);

/* NULL if it is not in the log. */
const struct log_entry *log_entry_of(const struct quest_log *log, const struct quest *quest);

bool is_wanted(const struct quest_log *log, struct thing thing);

/* For quest_standing: the log, and all that the character has finished. */
MUST_CHECK int standings_load(struct db *characters, struct arena *arena, uint32_t guid,
                              const struct quest_log *log, struct map *standings);

/* The others in the character's party. */
MUST_CHECK int party_load(struct db *characters, struct arena *arena, uint32_t guid, character_list *party);

/* For a read of one of the game's tables that a realm may lack, or that our user may not have been granted.
 */
int if_readable(int outcome);
