/* The answers that come from the world, and what they share. */
#pragma once

#include "knowledge/answers/answer.h"

MUST_CHECK int advise_on_quests(const struct inquiry *inquiry, struct answer *answer);
void advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer);
void locate_service(const struct inquiry *inquiry, struct answer *answer);

/* Each takes things that share one name. */
MUST_CHECK int name_quest_contact(const struct inquiry *inquiry, name_index quests, struct answer *answer);
void locate_npc(const struct inquiry *inquiry, name_index npcs, struct answer *answer);
void name_suppliers(const struct inquiry *inquiry, name_index items, struct answer *answer);

enum kind_of_name { NPC_NAME = 1, ITEM_NAME, QUEST_NAME };

/* What the question's subject or link names. Part of a name will only do for the likeliest kind. */
struct name_matches look_up_subject(const struct inquiry *inquiry, enum kind_of_name kind, bool is_likeliest);

/* True if it is unclear which is meant. The answer is then a question back, if any of them would have one. */
bool ask_which(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found,
               struct answer *answer);

struct sighting {
    const struct npc *npc; /* NULL for none */
    struct spot spot;
    double yards; /* infinite if on another map, or the asker's place is not known */
};

/* The NPC's nearest spot; with `to_visit`, only if it would not attack the asker or stand on enemy ground. */
struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit);

/* Keeps the nearer. */
void keep_nearer(struct sighting *best, struct sighting other);

struct answer_row row_for(const struct inquiry *inquiry, struct sighting sighting);

/* "in Mulgore, about 300 yards north", or as much of that as is known. */
const char *directions_to(const struct inquiry *inquiry, struct sighting sighting);
