/* Answers "any news?" and "who told you that?". */
#include "handlers/rumor/belief.h"
#include "handlers/rumor/correction.h"
#include "handlers/rumor/views.h"
#include "knowledge/people/discretion.h"
#include "knowledge/people/registry.h"

enum { NEWSWORTHY = 8 }; /* how many of the freshest are told in turn */

/* With nobody in particular asked, the news is the latest facts, as if a witness told them. */
static int load_common_knowledge(const struct inquiry *inquiry, belief_list *beliefs)
{
    struct rows rows;
    TRY(db_query(
        inquiry->db, inquiry->arena, &rows,
        "SELECT " FACT_COLUMNS
        " FROM hearsay_facts f WHERE NOT secret AND happened_at > ? ORDER BY happened_at DESC, id DESC LIMIT 100",
        db_time(inquiry->now - inquiry->settings->rumor_memory - LARGEST_HEAD_START)));
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 0);
        LIST_ADD(
            inquiry->arena, *beliefs,
            (struct belief){
                .fact = fact, .story = fact.story, .confidence = 1, .freshness = freshness_of(&fact, 0)});
    }
    return 0;
}

static int by_freshness(const void *left, const void *right)
{
    const struct belief *a = *(const struct belief *const *)left, *b = *(const struct belief *const *)right;
    return a->freshness != b->freshness ? COMPARE(b->freshness, a->freshness)
                                        : COMPARE(b->fact.id, a->fact.id);
}

/* Freshest first. The audience is anyone: what the asker once whispered is no news to them. */
static int load_news(const struct inquiry *inquiry, struct sayable *news)
{
    uint64_t speaker = inquiry->bot ? persona_of(inquiry->bot) : 0;
    belief_list beliefs = {0};
    TRY(speaker ? beliefs_of(inquiry->db, inquiry->arena, (id_list){&speaker, 1, 1}, &beliefs)
                : load_common_knowledge(inquiry, &beliefs));
    *news = may_say(inquiry->arena, inquiry->settings, beliefs, speaker, (struct company){0});
    LIST_SORT(news->beliefs, by_freshness);
    return 0;
}

/* The count if it is not there. */
static size_t place_of(const struct sayable *news, uint64_t fact)
{
    size_t place = 0;
    while (place < news->beliefs.count && news->beliefs.items[place]->fact.id != fact)
        place++;
    return place;
}

static void tell(const struct inquiry *inquiry, const struct belief *belief, const char *topic,
                 const char *teller, struct answer *answer)
{
    const char *story = belief_told(inquiry->arena, belief, persona_of(&inquiry->asker));
    LIST_ADD(inquiry->arena, answer->rows,
             (struct answer_row){.fact = belief->fact.id, .name = teller ? teller : story});
    answer_say(inquiry, answer, topic,
               SLOTS({"story", line_sentence(inquiry->arena, story)}, {"teller", teller}));
    if (teller)
        return;
    /* A story can be told in other words, so long as it is about the same somebody. */
    answer->gist = belief->fact.kind->is_quote ? NULL : name_in_story(belief, answer->text);
}

/* The item after the last one told. It comes round to the freshest again, which may be new by then. */
static void tell_news(const struct inquiry *inquiry, const struct sayable *news, struct answer *answer)
{
    size_t next = place_of(news, inquiry->last_fact) + 1;
    const struct belief *belief =
        news->beliefs.items[next < MIN(news->beliefs.count, (size_t)NEWSWORTHY) ? next : 0];
    if (belief->fact.id == inquiry->last_fact)
        answer_say(inquiry, answer, "answer.news.no_more", NO_SLOTS);
    else
        tell(inquiry, belief, belief->hops ? "answer.news.heard" : "answer.news.seen", NULL, answer);
}

/* NULL if nobody told it, or they are gone. */
static int teller_of(const struct inquiry *inquiry, const struct belief *belief, const char **teller)
{
    struct map names;
    TRY(registry_names(inquiry->db, inquiry->arena, belief->lineage, &names));
    *teller = belief->lineage.count ? map_get(&names, KEY(LIST_LAST(belief->lineage))) : NULL;
    return 0;
}

/* Someone who is blamed asks of nothing else, whoever they ask. */
static int trace_blame(const struct inquiry *inquiry, const struct belief *belief, struct answer *answer)
{
    const char *teller;
    TRY(teller_of(inquiry, belief, &teller));
    if (belief->hops && !teller)
        return 0;
    tell(inquiry, belief, teller ? "answer.source.blame" : "answer.source.witness", teller, answer);
    answer->is_verbatim = answer->is_voiced = true;
    return teller ? 0 : clearing_by(inquiry, belief, &answer->upshot);
}

/* "That" is the last rumor told; if none was, the freshest, and the answer says that it is a guess. */
static int tell_source(const struct inquiry *inquiry, const struct sayable *news, struct answer *answer)
{
    size_t place = inquiry->follows_story ? place_of(news, inquiry->last_fact) : 0;
    if (place == news->beliefs.count)
        return 0;
    const struct belief *belief = news->beliefs.items[place];
    if (!belief->lineage.count) {
        if (!belief->hops)
            tell(inquiry, belief, inquiry->follows_story ? "answer.source.seen" : "answer.source.seen.untold",
                 NULL, answer);
        return 0;
    }
    const char *teller;
    TRY(teller_of(inquiry, belief, &teller));
    if (teller)
        tell(inquiry, belief, inquiry->follows_story ? "answer.source.told" : "answer.source.told.untold",
             teller, answer);
    return 0;
}

int answer_news(const struct inquiry *inquiry, struct answer *answer)
{
    struct sayable news;
    answer->keeps_subject = true;
    TRY(load_news(inquiry, &news));
    if (news.beliefs.count)
        tell_news(inquiry, &news, answer);
    return 0;
}

int answer_source(const struct inquiry *inquiry, struct answer *answer)
{
    struct sayable news = {0};
    answer->keeps_subject = true;
    const struct belief *blame = NULL;
    if (inquiry->bot) {
        TRY(load_news(inquiry, &news));
        TRY(find_blame(inquiry, &news, &blame));
    }
    if (blame && (!inquiry->follows_story || blame->fact.id == inquiry->last_fact))
        return trace_blame(inquiry, blame, answer);
    if (!inquiry->follows_facts)
        return news.beliefs.count ? tell_source(inquiry, &news, answer) : 0;
    answer_say(inquiry, answer, "answer.source.none", NO_SLOTS);
    return 0;
}
