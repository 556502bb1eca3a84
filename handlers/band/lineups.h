/* Recognising a party that has been seen before, and naming it when it keeps coming back. */
#pragma once

#include "handlers/handler.h"

struct seen_party {
    id_list members; /* personas, in order */
    id_list online;
    bool has_human;
    uint64_t lineup_id; /* filled in by lineups_record; 0 if it does not count as a sitting */
};

typedef LIST_OF(struct seen_party) party_list;

/* A band has no date to be forgotten on, which is what the keys of hearsay_lineups start with. */
#define IS_BAND "forget_at IS NULL AND name IS NOT NULL"

/* The regulars `a` of hearsay_lineups `l` are those who were in at least half of its sittings. */
#define IS_REGULAR "a.lineup_id = l.id AND 2 * a.attended >= l.sittings"
#define JOIN_REGULARS " JOIN hearsay_attendance a ON " IS_REGULAR

/* `snapshot` counts up by one each time. Parties have two members or more. */
MUST_CHECK int lineups_record(struct batch *batch, party_list parties, int64_t snapshot, int64_t at);

/* A job: drops lineups that never became a band. */
MUST_CHECK int lineups_prune(struct batch *batch, int64_t feed_time);

/* Strikes them from every lineup, and drops those that have no regular left. */
MUST_CHECK int lineups_forget(struct batch *batch, id_list personas);

/* Keeps their lineups recognisable under the persona that they have moved to. */
MUST_CHECK int lineups_move(struct batch *batch, uint64_t from, uint64_t to);

/* See `recall` in pipeline/handler.h. A band dates from its first sitting. */
MUST_CHECK int lineups_recall(struct batch *batch, int64_t before, int64_t most, fact_list *past);
