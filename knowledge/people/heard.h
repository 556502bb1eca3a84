/* hearsay_heard: the wordings and stories that each human has had in the last week. */
#pragma once

#include "core/clock.h"
#include "core/db/db.h"
#include "knowledge/language/lines.h"
#include "pipeline/event.h"

/* Something to be said, in any wording of these topics. */
struct utterance {
    id_list listeners; /* the humans who will read it */
    int64_t at;
    string_list topics, conditions;
    const struct slot *slots;
    size_t speakers; /* who take the speeches in turn; 0 for one speech that sets no pace, such as a reply */
    character_list cast; /* those speakers, for the speeches to agree with; may be empty */
    bool wants_all;      /* wordings with a speech for every speaker come first */
    bool is_trial;       /* nobody really hears it, so it is not noted */
    bool is_owed;        /* if every wording has been heard, the stalest will do */
};

/* Chooses a wording that is new to the listeners, the more readily the more it is this speaker's own, and
 * notes it as heard. Gives no speeches if there is none. */
MUST_CHECK int heard_choose(struct db *db, struct arena *arena, struct utterance utterance,
                            string_list *speeches);

/* No piece of gossip follows another line more closely than this. */
#define BREATHING_SPACE (30 * SECOND)

struct pace_so_far {
    int64_t last_at; /* of any line, or NEVER */
    int64_t due_at;  /* when the next would come if each unasked line took up `gap` */
};

MUST_CHECK int heard_pace(struct db *db, struct arena *arena, uint64_t human, int64_t now, int64_t gap,
                          struct pace_so_far *pace);

enum gossip { NO_GOSSIP, GOSSIP_OF_STRANGERS, GOSSIP_OF_HUMANS };

/* Those of the stories that the human has been told. */
MUST_CHECK int heard_stories(struct db *db, struct arena *arena, uint64_t human, int64_t now, id_list stories,
                             id_list *told);
MUST_CHECK int heard_note_story(struct db *db, uint64_t human, int64_t now, uint64_t story,
                                enum gossip gossip);

/* 1 if a story of strangers would leave most of the human's gossip about humans. The first few always do. */
MUST_CHECK int heard_has_room_for_strangers(struct db *db, uint64_t human, int64_t now);

/* Returns 1 if there is more to do. */
MUST_CHECK int heard_prune(struct db *db, int64_t now);
