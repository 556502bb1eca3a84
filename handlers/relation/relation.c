/* What kills and wipes do to relationships, and how feelings fade. Gossip and parties move them too. */
#include "handlers/handler.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/peoples.h"
#include "pipeline/state.h"

#include <math.h>

enum { FOR_BEING_KILLED = -20, FOR_KILLING_A_HUMAN = -10, FOR_A_BOSS_TOGETHER = 2 };

static void fold(struct batch *batch, void *state, const struct event *event)
{
    if (!is_open_world_pvp(event))
        return;
    uint64_t killer = persona_of(event->actor), victim = persona_of(event->target);
    feelings_move(batch->arena, state, victim, killer, FOR_KILLS, FOR_BEING_KILLED);
    if (!event->target->bot)
        feelings_move(batch->arena, state, killer, victim, FOR_KILLS, FOR_KILLING_A_HUMAN);
}

static void share_a_kill(struct batch *batch, void *state, const struct event *event)
{
    if (event->creature->boss && event_human(event))
        FOR_EACH (companion, event->companions)
            feelings_move(batch->arena, state, persona_of(companion), persona_of(event_human(event)),
                          FOR_PARTY, FOR_A_BOSS_TOGETHER);
}

/* Some temperaments are drawn to those they fell with, and some hold it against them. */
static int feel_wipes(struct batch *batch, struct feelings *feelings)
{
    id_list fallen = {0};
    FOR_EACH (fact, batch->facts)
        FOR_EACH (persona, fact->fallen)
            LIST_ADD(batch->arena, fallen, *persona);
    if (!fallen.count)
        return 0;
    struct map temperaments;
    TRY(registry_quirks(batch->db, batch->arena, fallen, &temperaments));
    FOR_EACH (fact, batch->facts) {
        FOR_EACH (one, fact->fallen) {
            const struct quirks *quirks = map_get(&temperaments, KEY(*one));
            FOR_EACH (other, fact->fallen)
                if (quirks && same_faction(*one, *other))
                    feelings_move(batch->arena, feelings, *one, *other, FOR_WIPES, quirks->bond);
        }
    }
    return 0;
}

static int store(struct batch *batch, void *state)
{
    TRY(feel_wipes(batch, state));
    return feelings_store(batch->db, batch->arena, batch->settings, state);
}

static int keep_strongest(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct persona_range range;
    int more = registry_walk(batch->db, "relation.trim", "hearsay_relations", &range);
    TRY(more);
    TRY(db_exec(
        batch->db,
        "DELETE r FROM (SELECT holder, other, ROW_NUMBER() OVER (PARTITION BY holder ORDER BY ABS(liking) DESC, other)"
        " AS place FROM hearsay_relations WHERE holder BETWEEN ? AND ?) AS ranked"
        " STRAIGHT_JOIN hearsay_relations r ON r.holder = ranked.holder AND r.other = ranked.other WHERE place > ?",
        range.first, range.last, batch->settings->relation_most));
    return more;
}

/* Once a day, by the time since it was last done, so that restarts make nobody forget faster. */
static int fade(struct batch *batch, int64_t feed_time)
{
    static const char faded_at_key[] = "relation.faded_at";
    int64_t faded_at = NEVER;
    TRY(state_get(batch->db, faded_at_key, &faded_at));
    if (faded_at != NEVER && llabs(feed_time - faded_at) < DAY)
        return 0;

    int more = 0;
    if (faded_at != NEVER && feed_time > faded_at) {
        struct persona_range range;
        more = registry_walk(batch->db, "relation.fade", "hearsay_relations", &range);
        TRY(more);
        double left = exp2(-(double)(feed_time - faded_at) / (double)batch->settings->relation_half_life);
        TRY(db_exec(batch->db,
                    "UPDATE hearsay_relations SET from_kills = from_kills * ?, from_wipes = from_wipes * ?,"
                    " from_party = from_party * ?, from_talk = from_talk * ?, " SET_LIKING
                    " WHERE holder BETWEEN ? AND ?",
                    left, left, left, left, range.first, range.last));
        TRY(db_exec(batch->db,
                    "DELETE FROM hearsay_relations WHERE holder BETWEEN ? AND ?"
                    " AND GREATEST(ABS(from_kills), ABS(from_wipes), ABS(from_party), ABS(from_talk)) < 0.5",
                    range.first, range.last));
    }
    if (!more)
        TRY(state_set(batch->db, faded_at_key, feed_time));
    return more;
}

static const char *feeling_topic(struct arena *arena, const char *prefix, int64_t liking)
{
    return arena_printf(arena, "%s.%s", prefix,
                        regard_of(liking) == DEVOTED ? "adores" : feeling_name(liking));
}

static int load_liking(struct db *db, const struct character *holder, const struct character *other,
                       int64_t *liking)
{
    return db_query_int(db, liking, "SELECT liking FROM hearsay_relations WHERE holder = ? AND other = ?",
                        persona_of(holder), persona_of(other));
}

/* Of whoever is named, or else of the asker. */
static int answer_opinion(const struct inquiry *inquiry, struct answer *answer)
{
    const struct thing *named = thing_asked(&inquiry->question, THING_CHARACTER);
    struct character other = inquiry->asker;
    int found = named ? character_named(inquiry->db, inquiry->arena, named->name, &other) : 0;
    if (found < 0 || !inquiry->bot)
        return found == -ESRCH ? 0 : found;
    int64_t liking;
    TRY(load_liking(inquiry->db, inquiry->bot, &other, &liking));
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){other.name});
    SAY(feeling_topic(inquiry->arena, "answer.opinion", liking),
        {"name", other.guid == inquiry->asker.guid ? WORDS("answer.opinion.you", {0}) : other.name});
    answer->is_verbatim = true;
    return 0;
}

static int offer(struct occasion *occasion)
{
    if (occasion->kind != FOR_WHO || !occasion->about->bot)
        return 0;
    int64_t liking;
    TRY(load_liking(occasion->batch->db, occasion->about, occasion->human, &liking));
    /* Feelings fade, and a record of kills does not. */
    if (regard_of(liking) == INDIFFERENT && ids_have(occasion->covered_personas, persona_of(occasion->about)))
        return 0;
    occasion->notice->rank = 20;
    notice_add(occasion->notice, feeling_topic(occasion->batch->arena, "console.who", liking),
               SLOTS({"name", occasion->about->name}));
    return 0;
}

static int list_relations(const struct asking *asking, json_t **rows)
{
    return relations_list(asking->db, persona_of(asking->who), asking->view, rows);
}

static const struct job jobs[] = {
    {.name = "fade feelings", .every = HOUR, .run = fade, .waits_for_backlog = true},
    {.name = "trim relationships",
     .every = HOUR,
     .run = keep_strongest,
     .waits_for_backlog = true,
     .is_live_only = true},
    {0},
};

static const struct lookup lookups[] = {
    {"relations", "Show whom a character likes and loathes, and what they get in return.",
     ON_COMMAND_LINE | ON_SITE, PARAMS(CHARACTER_ARGUMENT), .run = list_relations,
     .if_empty = "No relationships yet.",
     .columns =
         TABLE_COLUMNS({"TOWARDS", "name"}, {"FEELING", "feeling"}, {"LIKING", "liking"},
                       {"KILLS", "from_kills"}, {"WIPES", "from_wipes"}, {"PARTY", "from_party"},
                       {"TALK", "from_talk"}, {"IN RETURN", "their_feeling"}, {"LIKING", "their_liking"}),
     .about = "Whom a character likes and loathes", .section = "Characters",
     .examples = EXAMPLES({"Brom", "Show Brom's friends and enemies, and how they came to be"})},
    {"opinion", .reach = ASKED_OF_ONE_BOT, .question = "opinion", .answer = answer_opinion,
     .heeds = THING_CHARACTER},
    {0},
};

HANDLER(relation, .on = HOOKS({"death", fold}, {"kill", share_a_kill}, {"fact:wipe"}),
        .state_size = sizeof(struct feelings), .store = store, .jobs = jobs, .lookups = lookups,
        .offer = offer,
        .persona_columns = PERSONA_COLUMNS({"hearsay_relations", "holder", .is_erasable = true},
                                           {"hearsay_relations", "other", .is_erasable = true}));
