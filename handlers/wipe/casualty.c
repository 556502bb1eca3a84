#include "handlers/wipe/casualty.h"

#include "core/db/bulk.h"

const char *cause_name(enum cause cause)
{
    static const char *const names[] = {"creature", "character", "environment"};
    return names[cause];
}

static enum cause cause_named(const char *name)
{
    enum cause cause = CAUSE_CREATURE;
    while (cause < CAUSE_ENVIRONMENT && !text_equal(name, cause_name(cause)))
        cause++;
    return cause;
}

struct casualty *casualty_from_event(struct arena *arena, const struct event *event, uint64_t id)
{

    struct casualty *casualty = ARENA_NEW(arena, struct casualty);
    *casualty = (struct casualty){.id = id,
                                  .event_id = event->id,
                                  .at = event->at,
                                  .place = event->place,
                                  .persona = persona_of(event->target),
                                  .victim = event->target->name,
                                  .bot = event->target->bot,
                                  .party = event->party,
                                  .cause = CAUSE_ENVIRONMENT,
                                  .onlookers = ids_to_text(arena, bots_present(arena, event)),
                                  .changed = true};
    if (event->creature) {
        casualty->cause = CAUSE_CREATURE;
        casualty->killer = event->creature->name;
        casualty->by_boss = event->creature->boss;
    } else if (event->actor) {
        casualty->cause = CAUSE_CHARACTER;
        casualty->killer = event->actor->name;
        casualty->culprit = persona_of(event->actor);
    }
    return casualty;
}

bool has_fallen(uint64_t persona, casualty_list deaths)
{
    FOR_EACH (death, deaths)
        if ((*death)->persona == persona)
            return true;
    return false;
}

bool places_within(const struct place *a, const struct place *b, int64_t yards)
{
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return a->map == b->map && a->instance == b->instance &&
           dx * dx + dy * dy + dz * dz <= (double)(yards * yards);
}

struct place place_from_row(const struct row *row, size_t first)
{
    return (struct place){.map = (uint32_t)row_uint(row, first),
                          .instance = (uint32_t)row_uint(row, first + 1),
                          .zone = (uint32_t)row_uint(row, first + 2),
                          .x = row_real(row, first + 3),
                          .y = row_real(row, first + 4),
                          .z = row_real(row, first + 5),
                          .name = row_text(row, first + 6)};
}

#define COLUMNS                                                                                          \
    "id, incident_id, event_id, happened_at, persona, victim, bot, party_id, party_size, cause, killer," \
    " culprit, onlookers, by_boss, " PLACE_COLUMNS

int casualties_load(struct batch *batch, struct sql condition, casualty_list *casualties)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT " COLUMNS " FROM hearsay_deaths FORCE INDEX (by_incident) WHERE ?"
                 " ORDER BY incident_id, happened_at, id",
                 condition));
    FOR_EACH (row, rows) {
        struct casualty *casualty = ARENA_NEW(batch->arena, struct casualty);
        *casualty = (struct casualty){.id = row_uint(row, 0),
                                      .incident_id = row_uint(row, 1),
                                      .event_id = row_uint(row, 2),
                                      .at = row_time(row, 3),
                                      .persona = row_uint(row, 4),
                                      .victim = row_text(row, 5),
                                      .bot = row_int(row, 6),
                                      .party = {(uint32_t)row_uint(row, 7), (int)row_int(row, 8)},
                                      .cause = cause_named(row_text(row, 9)),
                                      .killer = row_text(row, 10),
                                      .culprit = row_uint(row, 11),
                                      .onlookers = row_text(row, 12),
                                      .by_boss = row_int(row, 13),
                                      .place = place_from_row(row, 14)};
        LIST_ADD(batch->arena, *casualties, casualty);
    }
    return 0;
}

int casualties_store(struct batch *batch, casualty_list casualties)
{
    struct bulk rows =
        bulk_upsert(batch->db, batch->arena, "INSERT INTO hearsay_deaths (" COLUMNS ", recorded_at) VALUES",
                    "incident_id");
    FOR_EACH (item, casualties) {
        const struct casualty *c = *item;
        if (c->changed)
            bulk_add(&rows, c->id, c->incident_id, c->event_id, db_time(c->at), c->persona, c->victim, c->bot,
                     c->party.id, c->party.size, cause_name(c->cause), c->killer, c->culprit, c->onlookers,
                     c->by_boss, PLACE_VALUES(c->place), db_time(batch->now));
    }
    return bulk_finish(&rows);
}

int casualties_prune(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 1000 };
    struct db_value cutoff = db_time(feed_time - batch->settings->feed_keep);
    int pruned =
        db_exec(batch->db,
                "DELETE FROM hearsay_deaths WHERE incident_id = 0 AND happened_at < ? AND recorded_at < ?"
                " ORDER BY happened_at, id LIMIT ?",
                cutoff, cutoff, (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}
