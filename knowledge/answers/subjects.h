/* The answers that come from the world, and what they share. */
#pragma once

#include "knowledge/answers/answer.h"

MUST_CHECK int advise_on_quests(const struct inquiry *inquiry, struct answer *answer);
MUST_CHECK int name_quest_contact(const struct inquiry *inquiry, struct answer *answer);
void advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer);
void locate_npc(const struct inquiry *inquiry, struct answer *answer);
void locate_service(const struct inquiry *inquiry, struct answer *answer);
void name_suppliers(const struct inquiry *inquiry, struct answer *answer);

/* The things that the question's subject names. If they have different names there are none, and the
 * answer is a question back. */
name_index look_up_subject(const struct inquiry *inquiry, const name_index *index, struct answer *answer);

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
