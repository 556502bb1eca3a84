/* Keeps hearsay_characters up to date with everyone who turns up in an event. */
#include "core/bulk.h"
#include "core/map.h"
#include "handlers/handler.h"

struct sighting {
    const struct character *latest;
    bool on_record;
};

struct roster {
    struct map by_guid;
    id_list guids;
};

static void see(struct batch *batch, struct roster *roster, const struct character *who)
{
    if (!who)
        return;
    struct sighting *sighting = map_ensure(batch->arena, &roster->by_guid, KEY(who->guid), sizeof *sighting);
    if (!sighting->latest)
        LIST_ADD(batch->arena, roster->guids, who->guid);
    sighting->latest = who;
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    FOR_EACH (bystander, event->near)
        see(batch, state, bystander);
    if (event->kind == EVENT_KILL) {
        see(batch, state, event->kill.credit);
        see(batch, state, &event->kill.killer);
    } else if (event->kind == EVENT_DEATH) {
        see(batch, state, event->death.by_character);
        see(batch, state, &event->death.victim);
    } else if (event->kind != EVENT_CITY) {
        see(batch, state, &event->act.who);
    }
}

/* Reading first is cheaper than rewriting hundreds of rows that have not changed. */
static int store(struct batch *batch, void *state)
{
    struct roster *roster = state;
    if (!roster->guids.count)
        return 0;
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT guid, persona, name, level, bot FROM hearsay_characters WHERE guid IN (?)",
                 roster->guids));
    FOR_EACH (row, rows) {
        struct sighting *sighting = map_get(&roster->by_guid, KEY(row_uint(row, 0)));
        const struct character *who = sighting->latest;
        sighting->on_record = row_uint(row, 1) == persona_of(who) &&
                              text_equal(row_text(row, 2), who->name) && row_int(row, 3) == who->level &&
                              row_int(row, 4) == who->bot;
    }

    struct bulk changes =
        bulk_new(batch->db, batch->arena,
                 "INSERT INTO hearsay_characters (guid, name, race, class, level, bot) VALUES ?"
                 " ON DUPLICATE KEY UPDATE name = VALUES(name), race = VALUES(race),"
                 " class = VALUES(class), level = VALUES(level), bot = VALUES(bot)");
    FOR_EACH (guid, roster->guids) {
        const struct sighting *sighting = map_get(&roster->by_guid, KEY(*guid));
        const struct character *who = sighting->latest;
        if (!sighting->on_record)
            bulk_add(&changes, who->guid, who->name, who->race, who->class_id, who->level, who->bot);
    }
    return bulk_finish(&changes);
}

const struct handler roster_handler = {
    .name = "roster",
    .state_size = sizeof(struct roster),
    .fold = fold,
    .store = store,
};
