#include "handlers/rumor/belief.h"

#include "core/db/bulk.h"
#include "knowledge/language/fact_words.h"
#include "knowledge/language/glossary.h"
#include "knowledge/world/peoples.h"

#include <math.h>

const struct fact_kind rumor_facts[] = {
    [WHISPERED] = {"whisper", .is_quote = true, .head_start = 2 * HOUR},
    [PLANTED] = {"planted", .is_quote = true, .head_start = LARGEST_HEAD_START},
    [TOLD] = {"told", .is_quote = true, .head_start = 12 * HOUR},
    /* Its number is the id of the fact that was got wrong. */
    [CLEARED] = {"cleared", .importance = 7, .head_start = 8 * HOUR},
    {0},
};

int opinion_of(const struct belief *belief)
{
    const struct fact_kind *kind = belief->fact.kind;
    int opinion = kind->outrage && same_faction(belief->holder, belief->fact.object.persona) ? kind->outrage
                  : same_faction(belief->holder, belief->story.doer.persona)                 ? kind->approval
                                                                                             : 0;
    return (int)lround(opinion * belief->confidence);
}

bool blames(const struct belief *belief, uint64_t human)
{
    const struct fact *fact = &belief->fact;
    return belief->story.doer.persona == human && fact->story.doer.persona != human && fact->kind->outrage &&
           same_faction(human, fact->object.persona);
}

int64_t freshness_of(const struct fact *fact, int hops)
{
    static const int64_t by_concern[] = {[OF_THEIR_CIRCLE] = 6 * HOUR, [OF_HUMANS] = 16 * HOUR};
    const struct fact_kind *kind = fact->kind;
    int64_t head_start = kind->head_start * (kind->scales_to ? MIN(fact->story.number, kind->scales_to) : 1) +
                         (kind->is_quote ? 0 : by_concern[MIN(fact->concern, OF_HUMANS)]);
    return (fact->at + MIN(head_start, LARGEST_HEAD_START) - hops * (10 * MINUTE)) / SECOND * SECOND;
}

/* What comes round to someone as a rumor is not theirs to own, even if it names them. */
const char *belief_told(struct arena *arena, const struct belief *belief, uint64_t listener)
{
    struct telling telling = {belief->hops ? 0 : belief->holder, listener, belief->took_part};
    return text_trim(arena_strdup(arena, fact_told(arena, &belief->fact, &belief->story, telling)));
}

const char *name_in_story(const struct belief *belief, const char *words)
{
    const char *doer = belief->story.doer.name, *object = belief->fact.object.name;
    doer = local_name(doer);
    object = local_name(object);
    return doer && strstr(words, doer) ? doer : object && strstr(words, object) ? object : NULL;
}

static struct belief belief_from_row(struct arena *arena, const struct row *row)
{
    struct belief belief = {.holder = row_uint(row, 0),
                            .confidence = row_real(row, 1),
                            .hops = (int)row_int(row, 2),
                            .lineage = ids_from_text(arena, row_text(row, 3)),
                            .freshness = row_time(row, 4),
                            .took_part = row_int(row, 9),
                            .heard_in = (uint32_t)row_uint(row, 10),
                            .fact = fact_from_row(row, 11)};
    belief.story = belief.fact.story;
    if (row_text(row, 6))
        belief.story.doer = (struct named){row_uint(row, 5), row_text(row, 6)};
    if (row_text(row, 7))
        belief.story.place = row_text(row, 7);
    if (row_text(row, 8))
        belief.story.number = row_int(row, 8);
    return belief;
}

static int by_holder_and_freshness(const void *left, const void *right)
{
    const struct belief *a = left, *b = right;
    if (a->holder != b->holder)
        return COMPARE(a->holder, b->holder);
    return a->freshness != b->freshness ? COMPARE(b->freshness, a->freshness)
                                        : COMPARE(b->fact.id, a->fact.id);
}

static int load(struct db *db, struct arena *arena, const char *column, id_list ids, belief_list *beliefs)
{
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT b.holder, b.confidence, b.hops, b.lineage, b.freshness, b.doer_persona, b.doer, b.place, b.number, b.took_part, b.heard_in, " FACT_COLUMNS
        " FROM hearsay_beliefs b STRAIGHT_JOIN hearsay_facts f ON f.id = b.fact_id WHERE b.? IN (?)",
        db_name(column), ids));
    *beliefs = (belief_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *beliefs, belief_from_row(arena, row));
    LIST_SORT(*beliefs, by_holder_and_freshness);
    return 0;
}

int beliefs_of(struct db *db, struct arena *arena, id_list holders, belief_list *beliefs)
{
    return load(db, arena, "holder", holders, beliefs);
}

int heads_of(struct db *db, struct arena *arena, id_list holders, int64_t most, struct map *confidences,
             struct map *stalest)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT holder, fact_id, confidence, freshness FROM hearsay_beliefs WHERE holder IN (?)"
                 " ORDER BY holder, freshness DESC, fact_id DESC",
                 holders));
    uint64_t holder = 0;
    int64_t place = 0;
    FOR_EACH (row, rows) {
        place = row_uint(row, 0) == holder ? place + 1 : 1;
        holder = row_uint(row, 0);
        *(double *)map_ensure(arena, confidences, PAIR_KEY(holder, row_uint(row, 1)), sizeof(double)) =
            row_real(row, 2);
        if (place == most)
            *(struct stalest *)map_ensure(arena, stalest, KEY(holder), sizeof(struct stalest)) =
                (struct stalest){row_time(row, 3), row_uint(row, 1)};
    }
    return 0;
}

int beliefs_about(struct db *db, struct arena *arena, uint64_t fact_id, belief_list *beliefs)
{
    return load(db, arena, "fact_id", (id_list){&fact_id, 1, 1}, beliefs);
}

struct witnessing {
    uint64_t holder;
    const struct fact *fact;
};

static int by_key(const void *left, const void *right)
{
    const struct witnessing *a = left, *b = right;
    return a->holder != b->holder ? COMPARE(a->holder, b->holder) : COMPARE(a->fact->id, b->fact->id);
}

int beliefs_witness(struct db *db, struct arena *arena, fact_list facts)
{

    LIST_OF(struct witnessing) witnessings = {0};
    FOR_EACH (fact, facts)
        FOR_EACH (witness, fact->witnesses)
            LIST_ADD(arena, witnessings, (struct witnessing){*witness, fact});
    LIST_SORT(witnessings, by_key); /* so that the server fills one page at a time */

    struct bulk rows = bulk_new(
        db, arena,
        "INSERT IGNORE INTO hearsay_beliefs (holder, fact_id, freshness, lineage, took_part, heard_in) VALUES ?");
    FOR_EACH (witnessing, witnessings) {
        const struct fact *fact = witnessing->fact;
        bulk_add(&rows, witnessing->holder, fact->id, db_time(freshness_of(fact, 0)),
                 db_id(is_whisper(fact) ? fact->story.doer.persona : 0),
                 took_part_in(fact, witnessing->holder), MIN(fact->where.zone, (uint32_t)UINT16_MAX));
    }
    return bulk_finish(&rows);
}

/* Each count is made anew, so none can drift. */
static int recount(struct db *db, id_list facts)
{
    if (!facts.count)
        return 0;
    TRY(db_exec(db, "DELETE FROM hearsay_spread WHERE fact_id IN (?)", facts));
    return db_exec(
        db,
        "REPLACE INTO hearsay_spread (fact_id, secret, believers, hearers, hops, buzz)"
        " SELECT f.id, MAX(f.secret), COUNT(*), SUM(b.hops > 0), MAX(b.hops), " BUZZ
        " FROM hearsay_facts f STRAIGHT_JOIN hearsay_beliefs b FORCE INDEX (by_fact) ON b.fact_id = f.id"
        " WHERE f.id IN (?) GROUP BY f.id HAVING MAX(b.hops) > 0",
        facts);
}

int beliefs_drop(struct db *db, struct arena *arena, struct sql beliefs)
{
    id_list retold = {0};
    TRY(db_query_ids(
        db, arena, &retold,
        "SELECT DISTINCT s.fact_id FROM (SELECT b.fact_id FROM ?) AS doomed STRAIGHT_JOIN hearsay_spread s"
        " ON s.fact_id = doomed.fact_id",
        beliefs));
    TRY(db_exec(db, "DELETE b FROM ?", beliefs));
    return recount(db, retold);
}

int beliefs_drop_with(struct db *db, struct arena *arena, const char *column, id_list values)
{
    struct sql beliefs = sql_new(db, arena);
    sql_add(&beliefs, "hearsay_beliefs b WHERE b.? IN (?)", db_name(column), values);
    return beliefs_drop(db, arena, beliefs);
}

int facts_drop(struct db *db, id_list facts)
{
    if (!facts.count)
        return 0;
    TRY(db_exec(db, "DELETE FROM hearsay_beliefs WHERE fact_id IN (?)", facts));
    TRY(db_exec(db, "DELETE FROM hearsay_spread WHERE fact_id IN (?)", facts));
    return db_exec(db, "DELETE FROM hearsay_facts WHERE id IN (?)", facts);
}

/* The test is made again in SQL, since the command line and the leader may be telling the same story. */
#define IF_STRONGER(column) \
#column " = IF(VALUES(confidence) > confidence, VALUES(" #column "), " #column "), "

int beliefs_learn(struct db *db, struct arena *arena, belief_list beliefs)
{
    // clang-format off
    struct bulk rows = bulk_new(db, arena,
        "INSERT INTO hearsay_beliefs (holder, fact_id, freshness, confidence, hops, lineage, doer_persona, doer,"
        " place, number, heard_in) VALUES ? ON DUPLICATE KEY UPDATE " IF_STRONGER(freshness) IF_STRONGER(hops)
        IF_STRONGER(lineage) IF_STRONGER(doer_persona) IF_STRONGER(doer) IF_STRONGER(place) IF_STRONGER(number)
        "confidence = GREATEST(confidence, VALUES(confidence))");
    // clang-format on
    id_list facts = {0};
    FOR_EACH (belief, beliefs) {
        ids_add_once(arena, &facts, belief->fact.id);
        const struct story *story = &belief->story, *truth = &belief->fact.story;
        bool misblamed = !text_equal(story->doer.name, truth->doer.name);
        bulk_add(&rows, belief->holder, belief->fact.id, db_time(belief->freshness), belief->confidence,
                 belief->hops, ids_to_text(arena, belief->lineage),
                 db_id(misblamed ? story->doer.persona : 0), misblamed ? story->doer.name : NULL,
                 text_equal(story->place, truth->place) ? NULL : story->place,
                 db_id(story->number == truth->number ? 0 : (uint64_t)story->number), belief->heard_in);
    }
    TRY(bulk_finish(&rows));
    return recount(db, facts);
}

int beliefs_name_true_doer(struct db *db, uint64_t fact_id, id_list holders)
{
    return db_exec(
        db, "UPDATE hearsay_beliefs SET doer_persona = NULL, doer = NULL WHERE holder IN (?) AND fact_id = ?",
        holders, fact_id);
}

struct sayable may_say(struct arena *arena, const struct settings *settings, belief_list beliefs,
                       uint64_t speaker, struct company audience)
{
    struct sayable sayable = {.speaker = speaker};
    double floor = (double)settings->rumor_floor_percent / 100;
    FOR_EACH (belief, beliefs) {
        const struct fact *fact = &belief->fact;
        uint64_t whisperer = is_whisper(fact) ? fact->story.doer.persona : 0;
        if (belief->holder == speaker && belief->confidence >= floor &&
            keeps_confidence(fact->secret, whisperer, audience))
            LIST_ADD(arena, sayable.beliefs, belief);
    }
    return sayable;
}
