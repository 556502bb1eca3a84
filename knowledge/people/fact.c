#include "knowledge/people/fact.h"

#include "core/db/bulk.h"
#include "core/units.h"
#include "knowledge/language/lines.h"
#include "pipeline/state.h"

#include <inttypes.h>

const char *fact_kind_name(enum fact_kind kind)
{
    static const char *const names[FACT_KINDS] = {"kill",   "pvp",   "promotion", "wipe",
                                                  "bounty", "guild", "whisper",   "planted"};
    return names[kind];
}

struct named named(const struct character *who)
{
    return (struct named){persona_of(who), who->name};
}

static void add_if_bot(struct arena *arena, id_list *bots, const struct character *who)
{
    if (who && who->bot)
        ids_add_once(arena, bots, persona_of(who));
}

id_list bots_present(struct arena *arena, const struct event *event)
{
    id_list bots = {0};
    if (event->kind == EVENT_KILL) {
        add_if_bot(arena, &bots, &event->kill.killer);
    } else if (event->kind == EVENT_DEATH) {
        add_if_bot(arena, &bots, &event->death.victim);
        add_if_bot(arena, &bots, event->death.by_character);
    }
    FOR_EACH (bystander, event->near)
        add_if_bot(arena, &bots, bystander);
    return bots;
}

struct fact fact_at(struct arena *arena, enum fact_kind kind, const struct event *event,
                    const struct character *doer, int64_t number)
{
    return (struct fact){.kind = kind,
                         .at = event->at,
                         .event_id = event->id,
                         .story = {named(doer), event->place.name, number},
                         .witnesses = bots_present(arena, event)};
}

const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story)
{
    if (fact->kind == FACT_PLANTED)
        return fact->text;
    const char *variant = "";
    if (fact->kind == FACT_PVP && story->number > 1)
        variant = ".again";
    else if (fact->kind == FACT_WIPE && !story->doer.name)
        variant = ".environment";

    /* Every version of one fact gets the same wording, so that what changed stands out. */
    struct choice choice = {.turn = (uint64_t)fact->at / 1000};
    const char *where =
        story->place ? arena_printf(arena, " %s",
                                    line_for(arena, "fact.where", choice, SLOTS({"place", story->place})))
                     : "";
    return line_for(arena, arena_printf(arena, "fact.%s%s", fact_kind_name(fact->kind), variant), choice,
                    SLOTS({"doer", story->doer.name}, {"object", fact->object.name}, {"where", where},
                          {"text", fact->kind == FACT_PROMOTION && fact->text ? line_word(arena, fact->text)
                                                                              : fact->text},
                          {"number", arena_printf(arena, "%" PRId64, story->number)},
                          {"kills", line_count(arena, story->number, "kill")},
                          {"members", line_count(arena, story->number, "member")},
                          {"money", money_words(arena, story->number)}));
}

/* Ties keep their places in the list. */
static int by_event(const void *left, const void *right)
{
    const struct fact *a = *(struct fact *const *)left, *b = *(struct fact *const *)right;
    return a->event_id != b->event_id ? COMPARE(a->event_id, b->event_id) : COMPARE(a, b);
}

int facts_store(struct db *db, struct arena *arena, fact_list facts)
{
    LIST_OF(struct fact *) ordered = {0};
    FOR_EACH (fact, facts)
        LIST_ADD(arena, ordered, fact);
    LIST_SORT(ordered, by_event);

    uint64_t id;
    int64_t in_use;
    TRY(db_query_int(
        db, &in_use,
        "SELECT GREATEST(COALESCE(MAX(id), 0), (SELECT COALESCE(MAX(fact_id), 0) FROM hearsay_beliefs))"
        " FROM hearsay_facts"));
    TRY(state_take_ids(db, "fact.last_id", in_use, facts.count, &id));
    struct bulk rows = bulk_new(
        db, arena,
        "INSERT INTO hearsay_facts (id, kind, happened_at, event_id, secret, doer_persona, doer, place,"
        " number, object_persona, object, text) VALUES ?");
    FOR_EACH (item, ordered) {
        struct fact *f = *item;
        f->id = id++;
        bulk_add(&rows, f->id, fact_kind_name(f->kind), db_time(f->at), db_id(f->event_id), f->secret,
                 f->story.doer.persona, f->story.doer.name, f->story.place, f->story.number,
                 f->object.persona, f->object.name, f->text);
    }
    return bulk_finish(&rows);
}

struct fact fact_from_row(const struct row *row, size_t first)
{
    enum fact_kind kind = FACT_KILL;
    while (kind < FACT_PLANTED && !text_equal(row_text(row, first + 1), fact_kind_name(kind)))
        kind++;
    return (struct fact){.id = row_uint(row, first),
                         .kind = kind,
                         .at = row_time(row, first + 2),
                         .event_id = row_uint(row, first + 3),
                         .secret = row_int(row, first + 4),
                         .story = {{row_uint(row, first + 5), row_text(row, first + 6)},
                                   row_text(row, first + 7),
                                   row_int(row, first + 8)},
                         .object = {row_uint(row, first + 9), row_text(row, first + 10)},
                         .text = row_text(row, first + 11)};
}
