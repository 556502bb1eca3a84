#include "knowledge/helpers/occasion.h"

#include "knowledge/language/fact_words.h"
#include "pipeline/faults.h"

#include <xxhash.h>

enum { FACTS_CONSIDERED = 100 };

int occasion_gather(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    const struct handler *host = batch->handler;
    FOR_EACH_HANDLER (handler, batch->settings->handlers) {
        if (!(*handler)->offer || (occasion->kind != FOR_CARD && !handler_is_on(*handler, batch->settings)))
            continue;
        struct occasion before = *occasion;
        size_t lines = occasion->notice ? occasion->notice->lines.count : 0;
        batch->handler = *handler;
        int has_worked = fault_contain(batch, *handler, "offers", (*handler)->offer(occasion));
        batch->handler = host;
        /* The site's connection cannot put a fault on record. It has been logged. */
        if (has_worked < 0 && (occasion->kind != FOR_CARD || has_worked == -ENOTCONN))
            return has_worked;
        if (has_worked <= 0)
            *occasion = before;
        if (has_worked <= 0 && occasion->notice)
            occasion->notice->lines.count = lines;
    }
    return 0;
}

int known_as(struct batch *batch, const struct character *who, const char **name)
{
    struct occasion occasion = {FOR_NAME, batch, .about = who};
    TRY(occasion_gather(&occasion));
    /* An epithet is kept as it was worded, which is in the realm's language. */
    bool is_used = occasion.epithet && language_now() == realm_language();
    *name = is_used ? arena_printf(batch->arena, "%s %s", who->name, occasion.epithet) : who->name;
    return 0;
}

uint64_t story_key(const char *identity, const struct character *human)
{
    return XXH64(identity, strlen(identity), persona_of(human));
}

void occasion_add_point(struct occasion *occasion, const char *identity, struct talking_point point)
{
    struct arena *arena = occasion->batch->arena;
    point.slots = slots_joined(arena, point.slots, NULL);
    point.handler = occasion->batch->handler;
    point.key = story_key(identity, occasion->human);
    LIST_ADD(arena, occasion->points, point);
}

/* Adds the latest facts from the absence that have this value in an indexed column. */
static void consider(const struct occasion *occasion, struct sql *facts, const char *column,
                     struct db_value value)
{
    sql_add(facts, facts->text.length ? " UNION " : "");
    sql_add(
        facts,
        "(SELECT id FROM hearsay_facts WHERE ? = ? AND happened_at BETWEEN ? AND ? ORDER BY happened_at DESC LIMIT ?)",
        db_name(column), value, db_time(occasion->left_at), db_time(occasion->notice->cause->at),
        (int)FACTS_CONSIDERED);
}

static bool is_covered(const struct occasion *occasion, const struct fact *fact)
{
    FOR_EACH (name, occasion->covered_names)
        if (text_equal(*name, fact->object.name))
            return true;
    return ids_have(occasion->covered_personas, fact->story.doer.persona) ||
           ids_have(occasion->covered_personas, fact->object.persona);
}

static int weight_of(const struct fact *fact)
{
    enum { ANY_IMPORTANCE = 10 };
    return (int)fact->concern * ANY_IMPORTANCE + fact->kind->importance;
}

int occasion_find_news(const struct occasion *occasion, uint64_t persona, int least, int most,
                       const char **story)
{
    struct batch *batch = occasion->batch;
    struct sql facts = sql_new(batch->db, batch->arena);
    if (persona) {
        consider(occasion, &facts, "doer_persona", db_uint(persona));
        consider(occasion, &facts, "object_persona", db_uint(persona));
    }
    fact_kind_list kinds = fact_kinds(batch->arena);
    FOR_EACH (kind, kinds)
        if (!persona && (*kind)->importance >= least && (*kind)->importance <= most)
            consider(occasion, &facts, "kind", db_text((*kind)->name));

    struct rows rows = {0};
    if (facts.text.length)
        TRY(db_query(
            batch->db, batch->arena, &rows,
            "SELECT " FACT_COLUMNS " FROM (?) AS latest STRAIGHT_JOIN hearsay_facts f ON f.id = latest.id"
            " WHERE NOT secret AND ? NOT IN (doer_persona, object_persona) ORDER BY number DESC, f.id DESC",
            facts, persona_of(occasion->human)));
    struct fact best = {0};
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 0);
        if (!fact.kind->is_quote && (persona || !is_covered(occasion, &fact)) &&
            (!best.kind || weight_of(&fact) > weight_of(&best)))
            best = fact;
    }
    struct telling telling = {occasion->about ? persona_of(occasion->about) : 0};
    *story = best.kind ? fact_told(batch->arena, &best, &best.story, telling) : NULL;
    return 0;
}
