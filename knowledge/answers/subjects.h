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

/* Whether there is no doubt that the words were meant as a name, whichever it is. */
bool is_surely_meant(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found);

/* True if it is unclear which is meant. The answer is then a question back, if any of them would have one. */
bool ask_which(const struct inquiry *inquiry, enum kind_of_name kind, struct name_matches found,
               struct answer *answer);

struct sighting {
    const struct npc *npc; /* NULL for none */
    struct spot spot;
    double yards;  /* infinite if on another map, or the asker's place is not known */
    double effort; /* what it is ranked by: about the yards, but always finite */
};

/* The NPC's nearest spot; with `to_visit`, only if it would not attack the asker or stand on enemy ground. */
struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit);

/* Whether the asker could go there at all. */
bool is_within_reach(const struct inquiry *inquiry, struct spot spot);

/* Keeps the one that takes less effort. */
void keep_nearer(struct sighting *best, struct sighting other);

struct answer_row row_for(const struct inquiry *inquiry, struct sighting sighting);

/* "in Mulgore, about 300 yards north", or as much of that as is known. */
const char *directions_to(const struct inquiry *inquiry, struct sighting sighting);
