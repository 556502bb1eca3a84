#include "knowledge/people/heard.h"

#include "core/clock.h"
#include "core/db/bulk.h"
#include "core/map.h"
#include "core/random.h"
#include "knowledge/language/proviso.h"

#include <xxhash.h>

/* A week, and the rest of its last evening. */
#define STILL_FAMILIAR (8 * DAY)

static const char *const gossip_names[] = {"none", "strangers", "humans"};
static const char divider[] = " // ";

static struct bulk notes(struct db *db, struct arena *arena)
{
    return bulk_upsert(db, arena,
                       "INSERT INTO hearsay_heard (human, what, heard_at, speeches, gossip) VALUES",
                       "heard_at, speeches, gossip");
}

/* By its first speech, so that two topics cannot say the same. */
static uint64_t hash_of(struct arena *arena, const char *wording)
{
    const char *words = after_proviso(wording), *end = strstr(words, divider);
    const char *key = text_key(arena, end ? arena_copy(arena, words, (size_t)(end - words)) : words);
    return XXH64(key, strlen(key), 0);
}

/* Rows of `what` and when it was last heard. */
static int load_heard(struct db *db, struct arena *arena, id_list humans, int64_t now, id_list hashes,
                      struct rows *rows)
{
    return db_query(
        db, arena, rows,
        "SELECT what, MAX(heard_at) FROM hearsay_heard FORCE INDEX (PRIMARY) WHERE human IN (?) AND what IN (?)"
        " AND heard_at > ? GROUP BY what ORDER BY 2, 1",
        humans, hashes, db_time(now - STILL_FAMILIAR));
}

/* A line about the liking or the place is wanted most, since its moment may not come again. */
static uint32_t weight_of(const char *wording)
{
    const char *proviso_end = after_proviso(wording);
    const char *const telling[] = {"friend", "cold", "zone:", "triumph", "mishap"};
    for (size_t i = 0; i < COUNT_OF(telling); i++)
        if (memmem(wording, (size_t)(proviso_end - wording), telling[i], strlen(telling[i])))
            return 24;
    return proviso_end == wording ? 1 : 10;
}

static size_t speech_count(const char *wording)
{
    const char *end = strstr(wording, divider);
    return end ? 1 + speech_count(end + strlen(divider)) : 1;
}

/* Each is filled by itself, so that no value can pass for a divider. */
static string_list speeches_in(struct arena *arena, const char *wording, const struct slot *slots,
                               size_t most)
{
    string_list speeches = {0};
    for (const char *end; wording && speeches.count < most; wording = end ? end + strlen(divider) : NULL) {
        end = strstr(wording, divider);
        LIST_ADD(
            arena, speeches,
            line_fill(arena, end ? arena_copy(arena, wording, (size_t)(end - wording)) : wording, slots));
    }
    return speeches;
}

int heard_choose(struct db *db, struct arena *arena, struct utterance utterance, string_list *speeches)
{
    string_list wordings = {0};
    id_list hashes = {0}, familiar = {0};
    *speeches = (string_list){0};
    FOR_EACH (topic, utterance.topics) {
        string_list usable = wordings_for(arena, *topic, utterance.conditions, utterance.slots);
        FOR_EACH (wording, usable) {
            LIST_ADD(arena, wordings, *wording);
            LIST_ADD(arena, hashes, hash_of(arena, *wording));
        }
    }
    struct rows stalest_first;
    TRY(load_heard(db, arena, utterance.listeners, utterance.at, hashes, &stalest_first));
    FOR_EACH (row, stalest_first)
        LIST_ADD(arena, familiar, row_uint(row, 0));

    uint64_t seed = random_mix((uint64_t)utterance.at, utterance.listeners.items[0]);
    size_t chosen = wordings.count;
    for (size_t least = utterance.wants_all ? utterance.speakers : 1; least && chosen == wordings.count;
         least--) {
        uint32_t total = 0;
        for (size_t i = 0; i < wordings.count; i++) {
            if (ids_have(familiar, hashes.items[i]) || speech_count(wordings.items[i]) < least)
                continue;
            total += weight_of(wordings.items[i]);
            chosen = random_below(&seed, total) < weight_of(wordings.items[i]) ? i : chosen;
        }
    }
    for (size_t i = 0; i < wordings.count && chosen == wordings.count && utterance.is_owed; i++)
        chosen = hashes.items[i] == familiar.items[0] ? i : chosen;
    if (chosen == wordings.count)
        return 0;

    *speeches = speeches_in(arena, wordings.items[chosen], utterance.slots, MAX(utterance.speakers, 1U));
    struct bulk rows = notes(db, arena);
    FOR_EACH (listener, utterance.listeners)
        if (!utterance.is_trial)
            bulk_add(&rows, *listener, hashes.items[chosen], db_time(utterance.at),
                     (int)MIN(speeches->count, utterance.speakers), gossip_names[NO_GOSSIP]);
    return bulk_finish(&rows);
}

int heard_pace(struct db *db, struct arena *arena, uint64_t human, int64_t now, int64_t gap,
               struct pace_so_far *pace)
{
    enum { MOST_OWED = 6 }; /* gaps: a lively quarter of an hour must not silence the next whole one */
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT heard_at, speeches FROM hearsay_heard FORCE INDEX (by_time) WHERE human = ? AND heard_at > ?"
        " ORDER BY heard_at",
        human, db_time(now - MAX(HOUR, 2 * gap * MOST_OWED))));
    *pace = (struct pace_so_far){NEVER, NEVER};
    FOR_EACH (row, rows) {
        pace->last_at = row_time(row, 0);
        if (row_int(row, 1))
            pace->due_at = MIN(MAX(pace->due_at, pace->last_at) + row_int(row, 1) * gap,
                               pace->last_at + MOST_OWED * gap);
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
