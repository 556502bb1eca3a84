/* hearsay_relations: how one character feels about another, from -100 to 100. It need not be mutual. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"
#include "core/map.h"
#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

enum reason { FOR_KILLS, FOR_WIPES, FOR_PARTY, FOR_TALK, REASONS };

/* At this liking or below, in either direction, two characters do not speak. */
enum { LOATHING = -50 };

/* The one scale, for what is shown and for what is said. */
enum regard { LOATHES, DISLIKES, INDIFFERENT, LIKES, DEVOTED };
enum regard regard_of(int64_t liking);
const char *feeling_name(int64_t liking);

/* Changes that are still to be stored. A zeroed struct has none. */
struct feelings {
    LIST_OF(struct feeling *) list;
    struct map by_pair;
};

void feelings_move(struct arena *arena, struct feelings *feelings, uint64_t holder, uint64_t other,
                   enum reason reason, int amount);

/* One statement, and nothing to load first: the amounts are added to what is there. With the handler
 * `relation` off, nothing is. */
MUST_CHECK int feelings_store(struct db *db, struct arena *arena, const struct settings *settings,
                              const struct feelings *feelings);

/* The bots who like the human well, the fondest first. */
MUST_CHECK int friends_of(struct db *db, struct arena *arena, uint64_t human, character_list *friends);

/* `pairs` is "(holder, other)" items. The map goes from PAIR_KEY(holder, other) to an int64_t. */
MUST_CHECK int likings_load(struct db *db, struct arena *arena, struct sql pairs, struct map *likings);
int64_t liking_in(const struct map *likings, uint64_t holder, uint64_t other);

/* Everyone this persona has feelings about, or who has about them; the best liked first. */
MUST_CHECK int relations_list(struct db *db, uint64_t persona, struct view view, json_t **list);

/* The last assignment of each statement that changes a reason. */
#define SET_LIKING \
    "liking = GREATEST(-100, LEAST(100, ROUND(from_kills + from_wipes + from_party + from_talk)))"
