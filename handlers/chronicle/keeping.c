#include "handlers/chronicle/keeping.h"

#include "core/db/bulk.h"
#include "handlers/chronicle/entry.h"
#include "handlers/chronicle/webhook.h"
#include "knowledge/people/players.h"

#include <math.h>
#include <xxhash.h>

enum {
    LEAST_IMPORTANCE = 2,
    BIG_NEWS = 8,
    MOST_OF_OTHERS_A_DAY = 150,
    MOST_RECALLED = 10000,
    LEVELS_APART = 10
};

struct scribe {
    struct batch *batch;
    id_list humans;
    struct map firsts; /* of this batch, by the hash of their words */
    struct bulk entries, cast, tallies;
};

static int begin(struct batch *batch, struct scribe *scribe)
{
    struct db *db = batch->db;
    struct arena *arena = batch->arena;
    *scribe = (struct scribe){
        batch,
        .entries = bulk_new(
            db, arena,
            "INSERT IGNORE INTO hearsay_chronicle (happened_at, mark, kind, concern, doer_persona, doer, place, number,"
            " object_persona, object, text, map, zone, x, y, first_of) VALUES ?"),
        .cast = bulk_new(db, arena,
                         "INSERT IGNORE INTO hearsay_chronicle_cast (persona, happened_at, mark) VALUES ?"),
        .tallies = bulk_new(
            db, arena,
            "INSERT INTO hearsay_chronicle_tallies (persona, sort, name, other, times, last_at) VALUES ?"
            " ON DUPLICATE KEY UPDATE times = times + 1, last_at = GREATEST(last_at, VALUES(last_at))")};
    return db_query_ids(db, arena, &scribe->humans,
                        "SELECT persona FROM hearsay_characters WHERE bot = FALSE");
}

static int finish(struct scribe *scribe)
{
    TRY(bulk_finish(&scribe->entries));
    TRY(bulk_finish(&scribe->cast));
    return bulk_finish(&scribe->tallies);
}

static void tally(struct scribe *scribe, uint64_t persona, const char *sort, struct named what, int64_t at)
{
    bulk_add(&scribe->tallies, persona, sort, what.name && !what.persona ? what.name : "", what.persona, 1,
             db_time(at));
}

/* Humans who merely looked on are no part of a stranger's story. */
static id_list cast_of(struct arena *arena, const struct fact *fact)
{
    id_list cast = {0};
    uint64_t leads[] = {fact->story.doer.persona, fact->object.persona};
    const id_list parts[] = {{leads, COUNT_OF(leads)},
                             fact->party,
                             fact->fallen,
                             fact->concern == OF_HUMANS ? fact->humans : (id_list){0}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        FOR_EACH (persona, parts[i])
            if (*persona && !is_disowned(*persona))
                ids_add_once(arena, &cast, *persona);
    return cast;
}

/* A human who merely stood near did not. In a dungeon, whoever is near is of the party. */
static bool took_part(const struct fact *fact, uint64_t human)
{
    return fact->fallen.count ? ids_have(fact->fallen, human)
                              : human == fact->story.doer.persona || took_part_in(fact, human) ||
                                    (fact->where.instance && ids_have(fact->humans, human));
}

static void count(struct scribe *scribe, const struct fact *fact, id_list cast)
{
    FOR_EACH (human, cast) {
        if (!ids_have(scribe->humans, *human))
            continue;
        bool is_in_party = took_part(fact, *human);
        if (fact_is(fact, "wipe") && is_in_party)
            tally(scribe, *human, "wipe", (struct named){0}, fact->at);
        FOR_EACH (other, cast) {
            if (other == human)
                continue;
            tally(scribe, *other, "shared", (struct named){*human}, fact->at);
            if (is_in_party && took_part_in(fact, *other))
                tally(scribe, *human, "companion", (struct named){*other}, fact->at);
        }
    }
}

/* What the fact may be the first on record of, or NULL. A band is filed so too, for the paper to find. */
static const char *feat_of(struct arena *arena, const struct fact *fact)
{
    if (fact_is(fact, "level") && fact->story.number % LEVELS_APART == 0)
        return arena_printf(arena, "level %" PRId64, fact->story.number);
    if (fact_is(fact, "kill") && fact->foe == BOSS)
        return arena_printf(arena, "boss %s", fact->object.name);
    return fact_is(fact, "band") ? arena_printf(arena, "band %s", fact->object.name) : NULL;
}

/* Sets `feat` to NULL if the fact has none, or another came first. */
static int find_feat(struct scribe *scribe, const struct fact *fact, const char **feat)
{
    struct arena *arena = scribe->batch->arena;
    *feat = feat_of(arena, fact);
    if (!*feat)
        return 0;
    bool *is_taken =
        map_ensure(arena, &scribe->firsts, KEY(XXH64(*feat, strlen(*feat), 0)), sizeof *is_taken);
    int64_t is_on_record = 0;
    if (!*is_taken)
        TRY(db_query_int(scribe->batch->db, &is_on_record,
                         "SELECT 1 FROM hearsay_chronicle WHERE first_of = ? LIMIT 1", *feat));
    if (!is_on_record && fact_is(fact, "level"))
        TRY(db_query_int(
            scribe->batch->db, &is_on_record,
            "SELECT COUNT(*) FROM hearsay_characters WHERE bot = FALSE AND level >= ? AND persona <> ?",
            fact->story.number, fact->story.doer.persona));
    *feat = *is_taken || is_on_record ? NULL : *feat;
    *is_taken = true;
    return 0;
}

static struct db_value coordinate(const struct fact *fact, double value)
{
    return fact->where.is_given && fabs(value) <= INT16_MAX ? db_int(lround(value)) : db_text(NULL);
}

static struct entry write_entry(struct scribe *scribe, const struct fact *fact, const char *feat)
{
    enum { LONGEST = 255 };
    struct arena *arena = scribe->batch->arena;
    const struct named doer = fact->story.doer, object = fact->object;
    const char *identity = arena_printf(arena, "%s %s %s", fact->kind->name, doer.name ? doer.name : "",
                                        object.name ? object.name : "");
    uint64_t mark = XXH32(identity, strlen(identity), 0);
    bulk_add(&scribe->entries, db_time(fact->at), mark, fact->kind->name, (int)fact->concern, doer.persona,
             doer.name, fact->story.place, fact->story.number, object.persona, object.name,
             fact->text ? text_cut(arena_strdup(arena, fact->text), LONGEST) : NULL,
             coordinate(fact, fact->where.map), coordinate(fact, fact->where.zone),
             coordinate(fact, fact->where.x), coordinate(fact, fact->where.y), feat);
    id_list cast = cast_of(arena, fact);
    FOR_EACH (persona, cast)
        bulk_add(&scribe->cast, *persona, db_time(fact->at), mark);
    count(scribe, fact, cast);
    return (struct entry){*fact, mark, feat};
}

/* The audience rule comes first. Battlegrounds and plain elites would bury all else. */
static bool may_be_kept(const struct fact *fact)
{
    return !fact->secret && !fact->kind->is_quote && fact->kind->importance >= LEAST_IMPORTANCE &&
           !fact->where.battleground && !(fact_is(fact, "kill") && fact->foe == PLAIN_ELITE) &&
           (fact->concern != OF_STRANGERS || fact_is(fact, "band") ||
            (fact_is(fact, "kill") && fact->foe == BOSS));
}

/* A kill that made a grudge is one story, and the grudge tells it. */
static bool is_told_by_another(const struct batch *batch, const struct fact *fact)
{
    FOR_EACH (other, batch->facts)
        if (other->event_id == fact->event_id && other->at == fact->at &&
            other->kind->importance > fact->kind->importance && !fact->party.count &&
            other->concern == fact->concern && text_equal(other->story.doer.name, fact->story.doer.name) &&
            text_equal(other->object.name, fact->object.name))
            return true;
    return false;
}

/* With many companions and enemies, their doings would outgrow the humans' own. */
static bool has_room(struct batch *batch, const struct fact *fact)
{
    const char *day = arena_printf(batch->arena, "%" PRId64, fact->at / DAY);
    struct value so_far = value_get(batch, "others", 0);
    int64_t kept = text_equal(so_far.text, day) ? so_far.number : 0;
    if (kept < MOST_OF_OTHERS_A_DAY)
        value_set(batch, "others", 0, (struct value){kept + 1, day});
    return kept < MOST_OF_OTHERS_A_DAY;
}

static int keep_fact(struct scribe *scribe, const struct fact *fact)
{
    struct batch *batch = scribe->batch;
    const char *feat;
    TRY(find_feat(scribe, fact, &feat));
    id_list cast = fact_is(fact, "kill") ? cast_of(batch->arena, fact) : (id_list){0};
    FOR_EACH (hunter, cast)
        if (ids_have(scribe->humans, *hunter) && took_part(fact, *hunter))
            tally(scribe, *hunter, "trophy", fact->object, fact->at);
    if (!feat && (fact->concern == OF_STRANGERS || is_told_by_another(batch, fact) ||
                  (fact->concern != OF_HUMANS && !has_room(batch, fact))))
        return 0;
    struct entry entry = write_entry(scribe, fact, feat);
    bool is_big = fact->concern == OF_HUMANS && (feat || fact->kind->importance >= BIG_NEWS);
    return is_big && batch->now - fact->at < HOUR ? webhook_post(batch, entry_words(batch->arena, &entry))
                                                  : 0;
}

static const struct character *human_of_note(const struct event *event)
{
    const struct character *who = event_is(event, "level")                                 ? event->actor
                                  : event_is(event, "death") && !event->place.battleground ? event->target
                                                                                           : NULL;
    return who && !who->bot && event->audience == AUDIENCE_PUBLIC ? who : NULL;
}

/* The realm gossips of neither every level nor an accident, so these have no facts. */
static void keep_event(struct scribe *scribe, const struct event *event, const struct character *human)
{
    struct arena *arena = scribe->batch->arena;
    if (event_is(event, "level")) {
        tally(scribe, persona_of(human), "level",
              (struct named){.name = arena_printf(arena, "%d", human->level)}, event->at);
        return;
    }
    struct named killer = event->actor
                              ? named(event->actor)
                              : (struct named){.name = event->creature ? event->creature->name : NULL};
    tally(scribe, persona_of(human), "death", killer, event->at);
    if (!killer.name)
        write_entry(scribe,
                    &(struct fact){.kind = fact_kind_named("slain"),
                                   .at = event->at,
                                   .concern = OF_HUMANS,
                                   .story = {.place = event->place.name, 1},
                                   .object = named(human),
                                   .where = event->place},
                    NULL);
}

bool may_be_a_first(const struct batch *batch, const struct event *level)
{
    (void)batch;
    return level->actor->level % LEVELS_APART == 0;
}

int keep_batch(struct batch *batch, void *state)
{
    (void)state;
    struct scribe scribe = {0};
    FOR_EACH (fact, batch->facts) {
        if (!may_be_kept(fact))
            continue;
        if (!scribe.batch)
            TRY(begin(batch, &scribe));
        TRY(keep_fact(&scribe, fact));
    }
    FOR_EACH (event, batch->events) {
        if (!human_of_note(event))
            continue;
        if (!scribe.batch)
            TRY(begin(batch, &scribe));
        keep_event(&scribe, event, human_of_note(event));
    }
    return scribe.batch ? finish(&scribe) : 0;
}

/* The other handlers keep some records through `.hs forget`, and none says what came before it. */
static bool is_forgotten(id_list forgotten, id_list cast)
{
    FOR_EACH (persona, cast)
        if (ids_have(forgotten, *persona))
            return true;
    return false;
}

static int by_time(const void *left, const void *right)
{
    return COMPARE(((const struct fact *)left)->at, ((const struct fact *)right)->at);
}

int keep_the_past(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    if (value_get(batch, "begun", 0).number)
        return 0;
    struct scribe scribe;
    struct rows earliest;
    fact_list past = {0};
    id_list forgotten = {0};
    TRY(begin(batch, &scribe));
    TRY(db_query(batch->db, batch->arena, &earliest,
                 "SELECT COALESCE(MIN(happened_at), ?) FROM hearsay_chronicle", db_time(batch->now)));
    TRY(db_query_ids(batch->db, batch->arena, &forgotten,
                     "SELECT persona FROM hearsay_players WHERE forgot_event > 0"));
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        if ((*handler)->recall)
            TRY((*handler)->recall(batch, row_time(earliest.items, 0), MOST_RECALLED, &past));
    LIST_SORT(past, by_time);
    FOR_EACH (fact, past) {
        fact->concern = OF_HUMANS;
        id_list cast = cast_of(batch->arena, fact);
        bool has_human = false;
        FOR_EACH (persona, cast)
            has_human |= ids_have(scribe.humans, *persona);
        fact->concern = has_human ? OF_HUMANS : OF_STRANGERS;
        const char *feat = feat_of(batch->arena, fact);
        /* What the chronicle has taken for a first was none. */
        if (feat)
            TRY(db_exec(batch->db,
                        "UPDATE hearsay_chronicle SET first_of = NULL WHERE first_of = ? AND happened_at > ?",
                        feat, db_time(fact->at)));
        TRY(find_feat(&scribe, fact, &feat));
        if (!is_forgotten(forgotten, cast))
            write_entry(&scribe, fact, feat);
    }
    value_set(batch, "begun", 0, (struct value){1});
    return finish(&scribe);
}
