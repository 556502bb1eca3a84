/* Something as the asker would find it: how far, whether it is safe to go, and the way there. */
#pragma once

#include "knowledge/answers/answer.h"

struct sighting {
    const struct npc *npc; /* NULL for none */
    struct spot spot;
    double yards;  /* infinite if on another map, or the asker's place is not known */
    double effort; /* what it is ranked by: about the yards, but always finite */
};

struct sighting sight_spot(const struct inquiry *inquiry, struct spot spot);

/* The NPC's nearest spot; with `to_visit`, only if it would not attack the asker or stand on enemy ground. */
struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit);
struct sighting sight_nearest(const struct inquiry *inquiry, npc_list npcs, bool to_visit);

/* The dungeon's nearest entrance. False if none is known. */
bool sight_entrance(const struct inquiry *inquiry, const struct dungeon *dungeon, struct sighting *sighting);

/* Whether it is in the place that the question is narrowed to, if there is one. */
bool is_within(const struct inquiry *inquiry, struct spot spot);

/* Whether the asker could go there at all. */
bool is_within_reach(const struct inquiry *inquiry, struct spot spot);

/* By effort. Anything is nearer than none. */
bool is_nearer(struct sighting one, struct sighting other);
void keep_nearer(struct sighting *best, struct sighting other);

/* Makes the NPC a row, with its zone. Returns the row. */
struct answer_row *answer_sighting(const struct inquiry *inquiry, struct answer *answer,
                                   struct sighting sighting);

/* "in Mulgore, about 300 yards north", or as much of that as is known. The answer's first also gets the pin,
 * with that label, if it is on the asker's map. */
const char *answer_way(const struct inquiry *inquiry, struct answer *answer, const char *label,
                       struct spot spot);

/* The same without the place, for when that has been said. NULL if it is on another map. */
const char *answer_bearing(const struct inquiry *inquiry, struct answer *answer, const char *label,
                           struct spot spot);
