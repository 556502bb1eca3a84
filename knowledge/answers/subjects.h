/* The answers that come from the world, and what a question's subject names. */
#pragma once

#include "knowledge/answers/answer.h"

MUST_CHECK int advise_on_quests(const struct inquiry *inquiry, struct answer *answer);
void advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer);
void locate_service(const struct inquiry *inquiry, struct answer *answer);

/* Each takes things that share one name. */
MUST_CHECK int name_quest_contact(const struct inquiry *inquiry, name_index quests, struct answer *answer);
void locate_npc(const struct inquiry *inquiry, name_index npcs, struct answer *answer);
void name_suppliers(const struct inquiry *inquiry, name_index items, struct answer *answer);

/* Those who take the quest, if that is what is asked, or else those who give it. */
npc_list contacts_for(const struct inquiry *inquiry, const struct quest *quest);

enum kind_of_name { NPC_NAME = 1, ITEM_NAME, QUEST_NAME };

/* What the question's subject or link names. Part of a name will only do for the likeliest kind. */
struct name_matches look_up_subject(const struct inquiry *inquiry, enum kind_of_name kind, bool is_likeliest);

/* Whether there is no doubt that the words were meant as a name, whichever it is. */
bool is_surely_meant(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found);

/* True if it is unclear which is meant. The answer is then a question back, if any of them would have one. */
bool ask_which(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found,
               struct answer *answer);
