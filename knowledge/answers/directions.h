/* An NPC as the asker would find it: how far, whether it is safe to go, and the way there. */
#pragma once

#include "knowledge/answers/answer.h"

struct sighting {
    const struct npc *npc; /* NULL for none */
    struct spot spot;
    double yards;  /* infinite if on another map, or the asker's place is not known */
    double effort; /* what it is ranked by: about the yards, but always finite */
};

/* The NPC's nearest spot; with `to_visit`, only if it would not attack the asker or stand on enemy ground. */
struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit);

struct sighting sight_nearest(const struct inquiry *inquiry, npc_list npcs, bool to_visit);

/* Whether the asker could go there at all. */
bool is_within_reach(const struct inquiry *inquiry, struct spot spot);

/* By effort. Anything is nearer than none. */
bool is_nearer(struct sighting one, struct sighting other);
void keep_nearer(struct sighting *best, struct sighting other);

struct answer_row row_for(const struct inquiry *inquiry, struct sighting sighting);

/* "in Mulgore, about 300 yards north", or as much of that as is known. */
const char *directions_to(const struct inquiry *inquiry, struct sighting sighting);
