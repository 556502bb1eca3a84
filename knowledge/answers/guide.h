/* The answers that come from the world. Each finds what it is asked of in inquiry->question, and leaves the
 * text NULL if it does not know. abilities.c says which takes what. */
#pragma once

#include "knowledge/answers/directions.h"

typedef int answerer(const struct inquiry *inquiry, struct answer *answer);

/* places.c */
answerer locate_place, tell_distance, tell_here, tell_side, tell_place_level, judge_place, describe_place,
    name_ruler, advise_on_zones;

/* travel.c */
answerer tell_route;
int locate_crossing(const struct inquiry *inquiry, struct answer *answer, const char *means);

/* services.c */
answerer locate_service, tell_lessons, tell_riding;

/* creatures.c */
answerer locate_creature, tell_creature_level, judge_creature, tell_temper, describe_creature, name_rares;

/* dungeons.c */
answerer locate_dungeon, advise_on_dungeons, tell_dungeon_level, judge_dungeon, describe_dungeon, name_bosses;

/* suppliers.c */
answerer name_sellers, name_droppers, name_any_source, name_gathering, name_token_takers;

/* items.c */
answerer name_loot, name_wares, tell_price, tell_worth, describe_item, tell_use;

/* advice.c */
answerer advise, advise_new_quests, name_dungeon_quests, name_quests_of, name_dailies;

/* quest_log.c */
answerer tell_log, tell_progress, locate_objective;

/* questing.c */
answerer name_giver, name_taker, locate_quest, name_next_quest, name_earlier_quest, tell_reward,
    describe_quest, judge_quest;

/* selves.c */
answerer tell_character, tell_self, tell_own_level, tell_home, tell_pet, tell_gear, tell_guild, tell_trades,
    tell_asker, tell_hearth;

/* What they share. */

/* The subject, or else the dungeon that the asker is in. NULL if there is neither. */
const struct dungeon *dungeon_in_question(const struct inquiry *inquiry);

/* The nearest of the creatures that the subject may mean, or where a quest or a dungeon has it appear. False
 * if none has a place. */
bool sight_creature(const struct inquiry *inquiry, struct sighting *sighting);

/* Where the subject is. False if that is not known. */
bool spot_of_subject(const struct inquiry *inquiry, struct spot *spot, struct thing *thing);

/* Of the quests that are named, the one that is likeliest meant; of an item or a creature, the quest in the
 * log that wants it; with no subject, the one in the log whose next step is nearest. NULL if there is none.
 */
const struct quest *quest_in_question(const struct inquiry *inquiry);

/* What to do next for a quest. */
struct step_in_quest {
    int objective;         /* or TURN_IN */
    struct sighting where; /* its `npc` may be NULL */
    bool is_placed;
};

struct step_in_quest next_step(const struct inquiry *inquiry, const struct quest *quest);

/* Says that, or nothing if it is not known. */
void tell_step(const struct inquiry *inquiry, struct answer *answer, const struct quest *quest);

/* Who or what has the item nearest to the spot, or none. */
struct sighting source_near(const struct inquiry *inquiry, const struct item *item, const struct spot *spot);

/* "answer.suits.low", ".fit" or ".high": how the asker's level stands to a range. */
const char *level_verdict(const struct inquiry *inquiry, int least, int most);

/* "10 to 20", or "80". */
const char *level_range(const struct inquiry *inquiry, int least, int most);

/* Whether the town or the zone is the other side's. */
bool is_enemy_place(const struct inquiry *inquiry, const struct site *site);
