#include "pipeline/fact.h"

#include "core/db/bulk.h"
#include "pipeline/handler.h"
#include "pipeline/state.h"

#include <inttypes.h>

fact_kind_list fact_kinds(struct arena *arena)
{
    fact_kind_list kinds = {0};
    FOR_EACH_HANDLER (handler, built_in_handlers())
        FOR_EACH_UNTIL (kind, (*handler)->facts, name)
            LIST_ADD(arena, kinds, kind);
    return kinds;
}

const struct fact_kind *fact_kind_named(const char *name)
{
    static const struct fact_kind unknown = {.name = "unknown", .is_quote = true};
    FOR_EACH_HANDLER (handler, built_in_handlers())
        FOR_EACH_UNTIL (kind, (*handler)->facts, name)
            if (text_equal(kind->name, name))
                return kind;
    return &unknown;
}

struct named named(const struct character *who)
{
    return (struct named){persona_of(who), who->name};
}

/* Those who took part come first, the target before the actor. */
static id_list present(struct arena *arena, const struct event *event, bool are_bots)
{
    const struct character *parts[] = {event->target, event->actor, are_bots ? NULL : event->credit};
    id_list personas = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i] && parts[i]->bot == are_bots)
            ids_add_once(arena, &personas, persona_of(parts[i]));
    FOR_EACH (onlooker, event->near)
        if (onlooker->bot == are_bots)
            ids_add_once(arena, &personas, persona_of(onlooker));
    FOR_EACH (companion, event->companions)
        if (companion->bot == are_bots)
            ids_add_once(arena, &personas, persona_of(companion));
    return personas;
}

id_list bots_present(struct arena *arena, const struct event *event)
{
    return present(arena, event, true);
}

struct fact fact_at(struct arena *arena, const struct fact_kind *kind, const struct event *event,
                    const struct character *doer, int64_t number)
{
    return (struct fact){.kind = kind,
                         .at = event->at,
                         .event_id = event->id,
                         .story = {named(doer), event->place.name, number},
                         .secret = event->audience != AUDIENCE_PUBLIC,
                         .witnesses = present(arena, event, true),
                         .humans = present(arena, event, false),
                         .where = event->place,
                         .foe = !event->creature                  ? ANY_FOE
                                : event->creature->boss           ? BOSS
                                : is_plain_elite(event->creature) ? PLAIN_ELITE
                                                                  : ANY_FOE};
}

/* Of one event's facts the lesser comes first, as a kill comes before its bounty. Ties keep their places. */
static int by_event(const void *left, const void *right)
{
    const struct fact *a = left, *b = right;
    if (a->event_id != b->event_id)
        return COMPARE(a->event_id, b->event_id);
    return a->kind != b->kind ? COMPARE(a->kind->importance, b->kind->importance) : COMPARE(a->id, b->id);
}

int facts_store(struct db *db, struct arena *arena, fact_list facts, bool all)
{
    FOR_EACH (fact, facts)
        fact->id = (uint64_t)(fact - facts.items);
    LIST_SORT(facts, by_event);
    LIST_OF(struct fact *) ordered = {0};
    FOR_EACH (fact, facts) {
        fact->id = 0;
        if ((all && !fact->is_commonplace) || fact->kind->keep)
            LIST_ADD(arena, ordered, fact);
    }
    if (!ordered.count)
        return 0;

    uint64_t id;
    int64_t in_use;
    TRY(db_query_int(db, &in_use, "SELECT MAX(id) FROM hearsay_facts"));
    TRY(state_take_ids(db, "fact.last_id", in_use, ordered.count, &id));
    struct bulk rows = bulk_new(
        db, arena,
        "INSERT INTO hearsay_facts (id, kind, happened_at, event_id, secret, doer_persona, doer, place,"
        " number, object_persona, object, text, concern) VALUES ?");
    FOR_EACH (item, ordered) {
        struct fact *f = *item;
        f->id = id++;
        bulk_add(&rows, f->id, f->kind->name, db_time(f->at), db_id(f->event_id), f->secret,
                 f->story.doer.persona, f->story.doer.name, f->story.place, f->story.number,
                 f->object.persona, f->object.name, f->text, (int)f->concern);
    }
    return bulk_finish(&rows);
}

struct fact fact_from_row(const struct row *row, size_t first)
{
    return (struct fact){.id = row_uint(row, first),
                         .kind = fact_kind_named(row_text(row, first + 1)),
                         .at = row_time(row, first + 2),
                         .event_id = row_uint(row, first + 3),
                         .secret = row_int(row, first + 4),
                         .story = {{row_uint(row, first + 5), row_text(row, first + 6)},
                                   row_text(row, first + 7),
                                   row_int(row, first + 8)},
                         .object = {row_uint(row, first + 9), row_text(row, first + 10)},
                         .text = row_text(row, first + 11),
                         .concern = (enum concern)row_int(row, first + 12)};
}

const char *fact_to_text(struct arena *arena, const struct fact *f)
{
    AUTO_JSON json_t *parts = json_pack(
        "[I s I I b I s? s? I I s? s? s s s s i b s I s? i i i f f b b I]", f->id, f->kind->name, f->at,
        f->event_id, f->secret, f->story.doer.persona, f->story.doer.name, f->story.place, f->story.number,
        f->object.persona, f->object.name, f->text, ids_to_text(arena, f->witnesses),
        ids_to_text(arena, f->humans), ids_to_text(arena, f->fallen), ids_to_text(arena, f->party),
        f->concern, f->is_commonplace, ids_to_text(arena, f->misled), f->scapegoat.persona, f->scapegoat.name,
        f->foe, f->where.map, f->where.zone, f->where.x, f->where.y, f->where.battleground, f->where.is_given,
        (json_int_t)f->where.instance);
    return json_text(arena, parts);
}

static const char *text_at(struct arena *arena, const json_t *parts, size_t index)
{
    const char *text = json_string_value(json_array_get(parts, index));
    return text ? arena_strdup(arena, text) : NULL;
}

int fact_from_text(struct arena *arena, const char *text, struct fact *fact)
{
    AUTO_JSON json_t *parts = json_loads(text, 0, NULL);
    if (!json_is_array(parts))
        return errorf(-EBADMSG, "a fact that was kept for it cannot be read");
#define TEXT(index) text_at(arena, parts, index)
#define NUMBER(index) json_integer_value(json_array_get(parts, index))
    *fact = (struct fact){NUMBER(0),
                          fact_kind_named(TEXT(1)),
                          NUMBER(2),
                          NUMBER(3),
                          json_is_true(json_array_get(parts, 4)),
                          (enum concern)NUMBER(16),
                          {{NUMBER(5), TEXT(6)}, TEXT(7), NUMBER(8)},
                          {NUMBER(9), TEXT(10)},
                          TEXT(11),
                          ids_from_text(arena, TEXT(12)),
                          ids_from_text(arena, TEXT(13)),
                          ids_from_text(arena, TEXT(14)),
                          ids_from_text(arena, TEXT(15)),
                          json_is_true(json_array_get(parts, 17)),
                          ids_from_text(arena, TEXT(18)),
                          {NUMBER(19), TEXT(20)},
                          {.map = (uint32_t)NUMBER(22),
                           .instance = (uint32_t)NUMBER(28),
                           .zone = (uint32_t)NUMBER(23),
                           .x = json_real_value(json_array_get(parts, 24)),
                           .y = json_real_value(json_array_get(parts, 25)),
                           .battleground = json_is_true(json_array_get(parts, 26)),
                           .is_given = json_is_true(json_array_get(parts, 27))},
                          (int)NUMBER(21)};
    return 0;
}
