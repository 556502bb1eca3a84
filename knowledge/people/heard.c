#include "knowledge/people/heard.h"

#include "core/clock.h"
#include "core/db/bulk.h"
#include "core/random.h"
#include "knowledge/language/proviso.h"

#include <xxhash.h>

/* A week, and the rest of its last evening. */
#define STILL_FAMILIAR (8 * DAY)

static const char *const gossip_names[] = {"none", "strangers", "humans"};
static const char divider[] = " // ";

static struct bulk notes(struct db *db, struct arena *arena)
{
    return bulk_upsert(db, arena, "INSERT INTO hearsay_heard (human, what, heard_at, unasked, gossip) VALUES",
                       "heard_at, unasked, gossip");
}

struct candidate {
    string_list speeches; /* as many as there are speakers for, with their slots still in */
    id_list hashes;       /* one for each, so that no two wordings or topics say the same */
    uint32_t weight;
    int64_t heard_at; /* when any of its speeches last was, or NEVER */
};

typedef LIST_OF(struct candidate) candidate_list;

static uint64_t hash_of(struct arena *arena, const char *speech)
{
    struct text words = {.arena = arena};
    for (; *speech; speech += *speech == '{' ? strcspn(speech, "}") : 1)
        text_add_bytes(&words, *speech == '{' ? "0" : speech, 1);
    const char *key = text_key(arena, text_string(&words));
    return XXH64(key, strlen(key), 0);
}

/* Rows of `what` and when it was last heard. */
static int load_heard(struct db *db, struct arena *arena, id_list humans, int64_t now, id_list hashes,
                      struct rows *rows)
{
    return db_query(
        db, arena, rows,
        "SELECT what, MAX(heard_at) FROM hearsay_heard FORCE INDEX (PRIMARY) WHERE human IN (?) AND what IN (?)"
        " AND heard_at > ?  GROUP BY what",
        humans, hashes, db_time(now - STILL_FAMILIAR));
}

static uint32_t weight_of(const char *wording)
{
    enum { FOR_ANYONE = 1, CONDITIONAL = 10, FLEETING = 24 };
    return proviso_is_fleeting(wording)        ? FLEETING
           : after_proviso(wording) == wording ? FOR_ANYONE
                                               : CONDITIONAL;
}

/* Split before it is filled, so that no value can pass for a divider. */
static struct candidate candidate_from(struct arena *arena, const char *wording, size_t speakers)
{
    struct candidate candidate = {.weight = weight_of(wording), .heard_at = NEVER};
    wording = after_proviso(wording);
    for (const char *end; wording && candidate.speeches.count < speakers;
         wording = end ? end + strlen(divider) : NULL) {
        end = strstr(wording, divider);
        LIST_ADD(arena, candidate.speeches,
                 end ? arena_copy(arena, wording, (size_t)(end - wording)) : wording);
        LIST_ADD(arena, candidate.hashes, hash_of(arena, LIST_LAST(candidate.speeches)));
    }
    return candidate;
}

static int load_candidates(struct db *db, struct arena *arena, const struct utterance *utterance,
                           candidate_list *candidates)
{
    id_list hashes = {0};
    FOR_EACH (topic, utterance->topics) {
        string_list usable = wordings_for(arena, *topic, utterance->conditions, utterance->slots);
        FOR_EACH (wording, usable) {
            LIST_ADD(arena, *candidates, candidate_from(arena, *wording, MAX(utterance->speakers, 1U)));
            FOR_EACH (hash, LIST_LAST(*candidates).hashes)
                LIST_ADD(arena, hashes, *hash);
        }
    }
    struct rows heard;
    TRY(load_heard(db, arena, utterance->listeners, utterance->at, hashes, &heard));
    FOR_EACH (candidate, *candidates)
        FOR_EACH (row, heard)
            if (ids_have(candidate->hashes, row_uint(row, 0)))
                candidate->heard_at = MAX(candidate->heard_at, row_time(row, 1));
    return 0;
}

/* NULL if none will do. */
static const struct candidate *draw(candidate_list candidates, const struct utterance *utterance)
{
    const struct candidate *chosen = NULL;
    uint64_t seed = random_mix((uint64_t)utterance->at, utterance->listeners.items[0]);
    for (size_t least = utterance->wants_all ? MAX(utterance->speakers, 1U) : 1; least && !chosen; least--) {
        uint32_t total = 0;
        FOR_EACH (candidate, candidates) {
            if (candidate->heard_at != NEVER || candidate->speeches.count < least)
                continue;
            total += candidate->weight;
            chosen = random_below(&seed, total) < candidate->weight ? candidate : chosen;
        }
    }
    if (chosen || !utterance->is_owed)
        return chosen;
    FOR_EACH (candidate, candidates)
        chosen = !chosen || candidate->heard_at < chosen->heard_at ? candidate : chosen;
    return chosen;
}

int heard_choose(struct db *db, struct arena *arena, struct utterance utterance, string_list *speeches)
{
    candidate_list candidates = {0};
    *speeches = (string_list){0};
    TRY(load_candidates(db, arena, &utterance, &candidates));
    const struct candidate *chosen = draw(candidates, &utterance);
    struct bulk rows = notes(db, arena);
    for (size_t i = 0; chosen && i < chosen->speeches.count; i++) {
        ADDRESSING((struct addressing){.me = i < utterance.cast.count ? utterance.cast.items[i].name : NULL});
        LIST_ADD(arena, *speeches, line_fill(arena, chosen->speeches.items[i], utterance.slots));
        FOR_EACH (listener, utterance.listeners)
            if (!utterance.is_trial)
                bulk_add(&rows, *listener, chosen->hashes.items[i], db_time(utterance.at),
                         utterance.speakers > 0, gossip_names[NO_GOSSIP]);
    }
    return bulk_finish(&rows);
}

int heard_pace(struct db *db, struct arena *arena, uint64_t human, int64_t now, int64_t gap,
               struct pace_so_far *pace)
{
    enum { MOST_OWED = 6 }; /* gaps; more is forgiven */
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT heard_at, unasked FROM hearsay_heard FORCE INDEX (by_time) WHERE human = ? AND heard_at > ?"
        " ORDER BY heard_at",
        human, db_time(now - MAX(HOUR, 2 * gap * MOST_OWED))));
    *pace = (struct pace_so_far){NEVER, NEVER};
    FOR_EACH (row, rows) {
        pace->last_at = row_time(row, 0);
        if (row_int(row, 1))
            pace->due_at = MIN(MAX(pace->due_at, pace->last_at) + gap, pace->last_at + MOST_OWED * gap);
    }
    return 0;
}

int heard_stories(struct db *db, struct arena *arena, uint64_t human, int64_t now, id_list stories,
                  id_list *told)
{
    struct rows rows;
    TRY(load_heard(db, arena, (id_list){&human, 1, 1}, now, stories, &rows));
    *told = (id_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *told, row_uint(row, 0));
    return 0;
}

int heard_note_story(struct db *db, uint64_t human, int64_t now, uint64_t story, enum gossip gossip)
{
    AUTO_ARENA struct arena arena = {0};
    struct bulk rows = notes(db, &arena);
    bulk_add(&rows, human, story, db_time(now), 0, gossip_names[gossip]);
    return bulk_finish(&rows);
}

int heard_has_room_for_strangers(struct db *db, uint64_t human, int64_t now)
{
    enum { FIRST_FEW = 3 };
    int64_t is_full;
    TRY(db_query_int(
        db, &is_full,
        "SELECT SUM(gossip = 'strangers') >= GREATEST(?, SUM(gossip = 'humans') * 2 / 3) FROM hearsay_heard"
        " WHERE human = ? AND heard_at > ?",
        (int)FIRST_FEW, human, db_time(now - STILL_FAMILIAR)));
    return !is_full;
}

int heard_prune(struct db *db, int64_t now)
{
    enum { STEP = 1000 };
    int pruned = db_exec(db, "DELETE FROM hearsay_heard WHERE heard_at < ? ORDER BY human, what LIMIT ?",
                         db_time(now - STILL_FAMILIAR), (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}
