/* Rumors as players meet them: in `.hs rumors`, in a scene and in what a bot has in mind. */
#include "handlers/rumor/talk.h"
#include "handlers/rumor/views.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/people/registry.h"

#include <inttypes.h>

/* News this fresh is all that anyone would talk about. */
#define BREAKING (10 * MINUTE)

enum { LONGEST_STORY = 170 }; /* bytes, which leaves room in the line for the words round it */
enum { RUMORS_LISTED_FROM = 25, RUMORS_CONSIDERED = 40 };

/* One feud makes many facts, and would fill the list. */
static bool is_retread(belief_list told, const struct fact *fact)
{
    FOR_EACH (earlier, told)
        if (fact->object.name && text_equal(earlier->fact.object.name, fact->object.name) &&
            text_equal(earlier->fact.story.doer.name, fact->story.doer.name))
            return true;
    return false;
}

#define LATEST_OF_A_KIND \
    "(SELECT id, secret FROM hearsay_facts FORCE INDEX (by_kind) WHERE kind = ? ORDER BY happened_at DESC, id DESC LIMIT ?)"

/* The stories with the most buzz, each with whoever is furthest from its source. That of a story which was
 * never retold goes by its kind and its age, so the latest of each kind will do. */
static int find_stories(struct batch *batch, struct rows *stories)
{
    struct sql latest = sql_new(batch->db, batch->arena);
    fact_kind_list kinds = fact_kinds(batch->arena);
    FOR_EACH (kind, kinds)
        sql_add(&latest, kind != kinds.items ? " UNION ALL " LATEST_OF_A_KIND : LATEST_OF_A_KIND,
                (*kind)->name, (int)RUMORS_LISTED_FROM);
    return db_query(
        batch->db, batch->arena, stories,
        "SELECT fact_id, (SELECT holder FROM hearsay_beliefs b FORCE INDEX (by_fact) WHERE b.fact_id = loudest.fact_id AND confidence >= ?"
        " ORDER BY b.fact_id DESC, hops DESC, holder DESC LIMIT 1) FROM ("
        "(SELECT fact_id, buzz FROM hearsay_spread FORCE INDEX (by_buzz) WHERE NOT secret ORDER BY buzz DESC, fact_id DESC LIMIT ?)"
        " UNION ALL (SELECT latest.id, " BUZZ
        " FROM (?) AS latest LEFT JOIN hearsay_spread s ON s.fact_id = latest.id"
        " STRAIGHT_JOIN hearsay_beliefs b ON b.fact_id = latest.id WHERE s.fact_id IS NULL AND NOT latest.secret GROUP BY latest.id)"
        " ORDER BY buzz DESC, fact_id DESC LIMIT ?) AS loudest ORDER BY buzz DESC, fact_id DESC",
        (double)batch->settings->rumor_floor_percent / 100, (int)RUMORS_LISTED_FROM, latest,
        (int)RUMORS_LISTED_FROM);
}

int tell_rumors(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    struct batch *batch = notice->batch;
    struct rows stories;
    TRY(find_stories(batch, &stories));
    id_list tellers = {0};
    FOR_EACH (story, stories)
        LIST_ADD(batch->arena, tellers, row_uint(story, 1));
    belief_list beliefs;
    TRY(beliefs_of(batch->db, batch->arena, tellers, &beliefs));

    belief_list told = {0};
    FOR_EACH (story, stories) {
        struct sayable sayable =
            may_say(batch->arena, batch->settings, beliefs, row_uint(story, 1), (struct company){0});
        FOR_EACH (belief, sayable.beliefs)
            if ((*belief)->fact.id == row_uint(story, 0) && told.count < NOTICE_ROWS &&
                !is_retread(told, &(*belief)->fact))
                LIST_ADD(batch->arena, told, **belief);
    }
    notice_add(notice, told.count ? "console.rumors" : "console.rumors.none", NO_SLOTS);
    FOR_EACH (belief, told)
        notice_add(notice, belief->hops ? "console.rumor.heard" : "console.rumor.seen",
                   SLOTS({"story", fact_words(batch->arena, &belief->fact, &belief->story)}));
    return 0;
}

static int freshest_first(const void *left, const void *right)
{
    const struct belief *a = *(const struct belief *const *)left, *b = *(const struct belief *const *)right;
    return a->freshness != b->freshness ? COMPARE(b->freshness, a->freshness) : COMPARE(a, b);
}

static int spread(const struct occasion *occasion, const void *subject, character_list cast)
{
    const struct belief *rumor = subject;
    struct batch *batch = occasion->batch;
    id_list listeners = {0};
    for (size_t i = 1; i < cast.count; i++)
        LIST_ADD(batch->arena, listeners, persona_of(&cast.items[i]));
    struct talk talk;
    uint64_t teller = rumor->holder;
    TRY(talk_begin(batch->db, batch->arena, batch->settings, (id_list){&teller, 1, 1}, listeners, &talk));
    FOR_EACH (listener, listeners)
        talk_tell_aloud(&talk, teller, rumor->fact.id, *listener);
    TRY(talk_store(&talk));
    return conversation_note_rumor(batch->db, persona_of(occasion->human), teller, rumor->fact.id, batch->now,
                                   batch->settings->chat_follow_up);
}

static void offer_rumor(struct occasion *occasion, const struct belief *belief, const struct map *names)
{
    const char *story = line_sentence(occasion->batch->arena,
                                      fact_words(occasion->batch->arena, &belief->fact, &belief->story));
    const struct character *holder = NULL;
    FOR_EACH (bot, occasion->bots)
        holder = persona_of(bot) == belief->holder ? bot : holder;
    if (strlen(story) > LONGEST_STORY || !holder)
        return;
    /* One death can be two facts, a killing and a promotion, and is still one piece of news. */
    const struct fact *fact = &belief->fact;
    const char *identity =
        arena_printf(occasion->batch->arena, "%s %" PRIu64, fact->event_id ? "event" : "fact",
                     fact->event_id ? fact->event_id : fact->id);
    occasion_add_point(
        occasion, identity,
        (struct talking_point){
            .topic = belief->hops ? "scene.rumor.heard" : "scene.rumor.seen",
            .gist = belief->story.doer.name ? belief->story.doer.name : fact->object.name,
            .row = story,
            .slots = SLOTS(
                {"story", story},
                {"teller", belief->lineage.count ? map_get(names, KEY(LIST_LAST(belief->lineage))) : NULL}),
            .first = holder,
            .is_urgent = occasion->batch->now - fact->at < BREAKING,
            .spoken = spread,
            .subject = belief,
            .rest = occasion->batch->settings->rumor_memory + LARGEST_HEAD_START,
            .weight = 5});
}

static int offer_rumors(struct occasion *occasion)
{
    id_list holders = {0}, tellers = {0};
    belief_list beliefs;
    FOR_EACH (bot, occasion->bots)
        LIST_ADD(occasion->batch->arena, holders, persona_of(bot));
    TRY(beliefs_of(occasion->batch->db, occasion->batch->arena, holders, &beliefs));

    LIST_OF(const struct belief *) rumors = {0};
    FOR_EACH (holder, holders) {
        struct sayable sayable =
            may_say(occasion->batch->arena, occasion->batch->settings, beliefs, *holder, (struct company){0});
        FOR_EACH (belief, sayable.beliefs)
            LIST_ADD(occasion->batch->arena, rumors, *belief);
    }
    LIST_SORT(rumors, freshest_first);

    struct map offered = {0}, names;
    size_t kept = 0;
    FOR_EACH (rumor, rumors) {
        if (kept == RUMORS_CONSIDERED || map_get(&offered, KEY((*rumor)->fact.id)))
            continue;
        map_put(occasion->batch->arena, &offered, KEY((*rumor)->fact.id), occasion);
        if ((*rumor)->lineage.count)
            LIST_ADD(occasion->batch->arena, tellers, LIST_LAST((*rumor)->lineage));
        rumors.items[kept++] = *rumor;
    }
    rumors.count = kept;
    TRY(registry_names(occasion->batch->db, occasion->batch->arena, tellers, &names));
    FOR_EACH (rumor, rumors)
        offer_rumor(occasion, *rumor, &names);
    return 0;
}

static int offer_stories(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    uint64_t speaker = persona_of(occasion->about);
    belief_list beliefs;
    TRY(beliefs_of(batch->db, batch->arena, (id_list){&speaker, 1, 1}, &beliefs));
    struct sayable sayable = may_say(batch->arena, batch->settings, beliefs, speaker, occasion->company);
    /* A whisper is a memory too, and as that is not taken for true. */
    FOR_EACH (belief, sayable.beliefs)
        if (!is_whisper(&(*belief)->fact))
            LIST_ADD(batch->arena, occasion->stories,
                     fact_words(batch->arena, &(*belief)->fact, &(*belief)->story));
    return 0;
}

int rumor_offer(struct occasion *occasion)
{
    return occasion->kind == FOR_SCENE    ? offer_rumors(occasion)
           : occasion->kind == FOR_PROMPT ? offer_stories(occasion)
                                          : 0;
}
