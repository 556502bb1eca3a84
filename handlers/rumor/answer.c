#include "handlers/rumor/answer.h"

#include "knowledge/discretion.h"
#include "knowledge/registry.h"

/* With nobody in particular asked, the news is the latest facts, as if a witness told them. */
static int load_common_knowledge(const struct inquiry *inquiry, belief_list *beliefs)
{
    struct rows rows;
    TRY(db_query(inquiry->db, inquiry->arena, &rows,
                 "SELECT " FACT_COLUMNS
                 " FROM hearsay_facts f ORDER BY happened_at DESC, id DESC LIMIT 100"));
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 0);
        LIST_ADD(
            inquiry->arena, *beliefs,
            (struct belief){
                .fact = fact, .story = fact.story, .confidence = 1, .freshness = freshness_of(&fact, 0)});
    }
    return 0;
}

/* "That", in "who told you that", is this same piece of news. The audience is anyone: what the asker once
 * whispered is no news to them. */
static int find_news(const struct inquiry *inquiry, const struct belief **news)
{
    uint64_t speaker = inquiry->speaker;
    belief_list beliefs = {0};
    TRY(speaker ? beliefs_of(inquiry->db, inquiry->arena, (id_list){&speaker, 1, 1}, &beliefs)
                : load_common_knowledge(inquiry, &beliefs));
    struct sayable sayable =
        may_say(inquiry->arena, inquiry->settings, beliefs, speaker, (struct audience){0});
    FOR_EACH (belief, sayable.beliefs)
        if (!*news || (*belief)->freshness > (*news)->freshness)
            *news = *belief;
    return 0;
}

int rumor_answer(const struct inquiry *inquiry, struct answer *answer)
{
    bool asks_source = inquiry->question.intent == ASKS_SOURCE;
    const struct belief *news = NULL;
    if (inquiry->question.intent == ASKS_NEWS || (asks_source && inquiry->speaker))
        TRY(find_news(inquiry, &news));
    if (!news)
        return 0;

    const char *story = fact_words(inquiry->arena, &news->fact, &news->story), *teller = NULL;
    const char *topic = news->hops ? "answer.news.heard" : "answer.news.seen";
    if (asks_source && news->lineage.count) {
        struct map names;
        TRY(registry_names(inquiry->db, inquiry->arena, news->lineage, &names));
        teller = map_get(&names, KEY(LIST_LAST(news->lineage)));
        if (!teller)
            return 0;
    }
    if (asks_source)
        topic = teller ? "answer.source.told" : "answer.source.seen";
    LIST_ADD(inquiry->arena, answer->rows,
             (struct answer_row){.fact = news->fact.id, .name = teller ? teller : story});
    answer_say(inquiry, answer, topic, SLOTS({"story", story}, {"teller", teller}));
    return 0;
}
