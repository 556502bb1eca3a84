/* A notable creature's death posts a bounty on its entry, and the next kill collects it. */
#include "core/bulk.h"
#include "core/map.h"
#include "core/state.h"
#include "core/units.h"
#include "handlers/bounty/answer.h"
#include "handlers/handler.h"
#include "knowledge/lines.h"

enum bounty_state { OPEN, COLLECTED, EXPIRED };
static const char *const state_names[] = {"open", "collected", "expired"};

struct bounty {
    uint64_t id;
    uint32_t entry;
    const char *creature, *grade, *place, *first_killer;
    int level;
    enum bounty_state state;
    int64_t copper, paid;
    int64_t posted_at, expires_at, collected_at;
    const struct character *collector; /* only if collected in this batch */
    bool changed;
};

/* Bots kill rares all night. They have a limit of their own, so that they never use up the humans'. */
enum crier { FOR_BOTS, FOR_HUMANS, CRIER_COUNT };
static const char *const crier_keys[] = {"bounty.announced_at", "bounty.human_announced_at"};

struct board {
    LIST_OF(struct bounty *) bounties; /* of one entry, the older comes first */
    struct map latest_by_entry;
    struct map paid_by_guid_and_day;
    int64_t last_id;
    struct {
        int64_t at;
        bool changed;
    } announced[CRIER_COUNT];
};

static const struct character *hunter_of(const struct kill *kill)
{
    return kill->killer.bot && kill->credit && !kill->credit->bot ? kill->credit : &kill->killer;
}

struct grade {
    const char *name;
    int64_t percent;
};

static struct grade grade_of(const struct creature *creature, const struct settings *settings)
{
    if (creature->boss)
        return (struct grade){"boss", settings->bounty_boss_percent};
    if (creature->rank == RANK_RARE_ELITE)
        return (struct grade){"rare elite", settings->bounty_rare_elite_percent};
    if (creature->rank == RANK_RARE)
        return (struct grade){"rare", settings->bounty_rare_percent};
    return (struct grade){"elite", settings->bounty_elite_percent};
}

static int64_t *paid_on_day(struct batch *batch, struct board *board, uint32_t guid, int64_t at)
{
    return map_ensure(batch->arena, &board->paid_by_guid_and_day, PAIR_KEY(guid, at / DAY), sizeof(int64_t));
}

static void pin(struct batch *batch, struct board *board, struct bounty bounty)
{
    struct bounty *pinned = ARENA_NEW(batch->arena, struct bounty);
    *pinned = bounty;
    LIST_ADD(batch->arena, board->bounties, pinned);
    map_put(batch->arena, &board->latest_by_entry, KEY(bounty.entry), pinned);
}

static const char *word(struct batch *batch, const char *topic, const struct bounty *bounty,
                        const struct event *event)
{
    struct arena *arena = batch->arena;
    const struct character *hunter = hunter_of(&event->kill);
    return line_for(arena, topic, (struct choice){.turn = bounty->id},
                    SLOTS({"creature", bounty->creature}, {"hunter", hunter->name},
                          {"killer", event->kill.killer.name}, {"place", event->place.name},
                          {"reward", money_words(arena, bounty->copper)},
                          {"paid", money_words(arena, bounty->paid)}));
}

static void announce(struct batch *batch, struct board *board, const char *topic, const struct bounty *bounty,
                     const struct event *event)
{
    const struct settings *settings = batch->settings;
    enum crier crier = hunter_of(&event->kill)->bot ? FOR_BOTS : FOR_HUMANS;
    int64_t gap = crier == FOR_BOTS ? settings->bounty_announce_gap : settings->bounty_human_announce_gap;
    if (is_plain_elite(&event->kill.victim) || llabs(event->at - board->announced[crier].at) < gap)
        return;
    board->announced[crier].at = event->at;
    board->announced[crier].changed = true;
    batch_announce(batch, event, word(batch, topic, bounty, event));
}

static void post(struct batch *batch, struct board *board, const struct event *event)
{
    const struct creature *victim = &event->kill.victim;
    struct grade grade = grade_of(victim, batch->settings);
    int64_t reward =
        batch->settings->bounty_base_reward * victim->level * victim->level * grade.percent / 100;
    pin(batch, board,
        (struct bounty){.id = (uint64_t)++board->last_id,
                        .entry = victim->entry,
                        .creature = victim->name,
                        .level = victim->level,
                        .grade = grade.name,
                        .place = event->place.name,
                        .first_killer = event->kill.killer.name,
                        .state = OPEN,
                        .copper = MIN(reward, (int64_t)INT32_MAX),
                        .posted_at = event->at,
                        .expires_at = event->at + batch->settings->bounty_lifetime,
                        .collected_at = NEVER,
                        .changed = true});
    announce(batch, board, "bounty.posted", LIST_LAST(board->bounties), event);
}

static void pay(struct batch *batch, struct board *board, struct bounty *bounty, const struct event *event)
{
    int64_t *paid_today = paid_on_day(batch, board, bounty->collector->guid, bounty->collected_at);
    int64_t allowance = MAX(batch->settings->bounty_daily_cap - *paid_today, 0);
    bounty->paid = MIN(bounty->copper, allowance);
    *paid_today += bounty->paid;
    if (!bounty->paid)
        return;

    const char *topic = event->kill.killer.bot ? "bounty.mail.companion" : "bounty.mail";
    const char *closing = bounty->paid < bounty->copper ? "bounty.mail.capped" : "bounty.mail.closing";
    const char *body = arena_printf(batch->arena, "%s\n\n%s", word(batch, topic, bounty, event),
                                    word(batch, closing, bounty, event));
    batch_mail(batch, event->id, bounty->collector->guid, word(batch, "bounty.mail.subject", bounty, event),
               body, bounty->paid);
}

static void collect(struct batch *batch, struct board *board, struct bounty *bounty,
                    const struct event *event)
{
    bounty->state = COLLECTED;
    bounty->collected_at = MAX(event->at, bounty->posted_at); /* a late row must not shorten the rest */
    bounty->collector = hunter_of(&event->kill);
    bounty->changed = true;
    if (!bounty->collector->bot)
        pay(batch, board, bounty, event);
    announce(batch, board, "bounty.collected", bounty, event);

    struct fact fact = fact_at(batch->arena, FACT_BOUNTY, event, bounty->collector, bounty->copper);
    fact.object.name = bounty->creature;
    batch_add_fact(batch, fact);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct board *board = state;
    if (!is_notable_kill(event))
        return;
    struct bounty *latest = map_get(&board->latest_by_entry, KEY(event->kill.victim.entry));
    if (latest && latest->state == OPEN && event->at >= latest->expires_at) {
        latest->state = EXPIRED;
        latest->changed = true;
    }

    if (latest && latest->state == OPEN)
        collect(batch, board, latest, event);
    else if (!latest || event->at >= latest->collected_at + batch->settings->bounty_rest)
        post(batch, board, event);
}

static enum bounty_state state_named(const char *name)
{
    if (text_equal(name, state_names[OPEN]))
        return OPEN;
    return text_equal(name, state_names[COLLECTED]) ? COLLECTED : EXPIRED;
}

static int load_latest(struct batch *batch, struct board *board, id_list entries)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, entry, creature, level, grade, place, first_killer, state, copper, posted_at,"
                 " expires_at, collected_at FROM (SELECT MAX(id) AS id FROM hearsay_bounties"
                 " WHERE entry IN (?) GROUP BY entry) AS latest JOIN hearsay_bounties USING (id)",
                 entries));
    FOR_EACH (row, rows)
        pin(batch, board,
            (struct bounty){.id = row_uint(row, 0),
                            .entry = (uint32_t)row_uint(row, 1),
                            .creature = row_text(row, 2),
                            .level = (int)row_int(row, 3),
                            .grade = row_text(row, 4),
                            .place = row_text(row, 5),
                            .first_killer = row_text(row, 6),
                            .state = state_named(row_text(row, 7)),
                            .copper = row_int(row, 8),
                            .posted_at = row_time(row, 9),
                            .expires_at = row_time(row, 10),
                            .collected_at = row_time(row, 11)});
    return 0;
}

static int load_payments(struct batch *batch, struct board *board, id_list humans, int64_t since)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT collector_guid, collected_at, paid FROM hearsay_bounties"
                 " WHERE collector_guid IN (?) AND collected_at >= ? AND paid > 0",
                 humans, db_time(since / DAY * DAY)));
    FOR_EACH (row, rows)
        *paid_on_day(batch, board, (uint32_t)row_uint(row, 0), row_time(row, 1)) += row_int(row, 2);
    return 0;
}

static int load(struct batch *batch, void *state)
{
    struct board *board = state;
    id_list entries = {0}, humans = {0};
    int64_t earliest = INT64_MAX;
    FOR_EACH (event, batch->events) {
        if (!is_notable_kill(event))
            continue;
        LIST_ADD(batch->arena, entries, event->kill.victim.entry);
        const struct character *hunter = hunter_of(&event->kill);
        if (!hunter->bot) {
            LIST_ADD(batch->arena, humans, hunter->guid);
            earliest = MIN(earliest, event->at);
        }
    }
    if (!entries.count)
        return 0;

    TRY(load_latest(batch, board, entries));
    if (humans.count)
        TRY(load_payments(batch, board, humans, earliest));
    for (size_t crier = 0; crier < CRIER_COUNT; crier++) {
        board->announced[crier].at = NEVER;
        TRY(state_get(batch->db, crier_keys[crier], &board->announced[crier].at));
    }
    return db_query_int(batch->db, &board->last_id, "SELECT MAX(id) FROM hearsay_bounties");
}

/* An entry's old bounty is written before its new one, so one_open_bounty holds row by row. */
static int store(struct batch *batch, void *state)
{
    struct board *board = state;
    struct bulk rows = bulk_upsert(
        batch->db, batch->arena,
        "INSERT INTO hearsay_bounties (id, entry, creature, level, grade, place, first_killer, state, copper,"
        " posted_at, expires_at, collected_at, collected_by, collector_guid, paid) VALUES",
        "state, collected_at, collected_by, collector_guid, paid");
    FOR_EACH (item, board->bounties) {
        const struct bounty *bounty = *item;
        const struct character *collector = bounty->collector;
        if (bounty->changed)
            bulk_add(&rows, bounty->id, bounty->entry, bounty->creature, bounty->level, bounty->grade,
                     bounty->place, bounty->first_killer, state_names[bounty->state], bounty->copper,
                     db_time(bounty->posted_at), db_time(bounty->expires_at), db_time(bounty->collected_at),
                     collector ? collector->name : NULL, db_id(collector ? collector->guid : 0),
                     bounty->paid);
    }
    TRY(bulk_finish(&rows));
    for (size_t crier = 0; crier < CRIER_COUNT; crier++)
        if (board->announced[crier].changed)
            TRY(state_set(batch->db, crier_keys[crier], board->announced[crier].at));
    return 0;
}

static int expire(struct batch *batch, int64_t feed_time)
{
    TRY(db_exec(
        batch->db,
        "UPDATE hearsay_bounties SET state = 'expired' WHERE open_entry IS NOT NULL AND expires_at <= ?",
        db_time(feed_time)));
    return 0;
}

static bool enabled(const struct settings *settings)
{
    return settings->bounty_enabled;
}

const struct handler bounty_handler = {
    .name = "bounty",
    .enabled = enabled,
    .state_size = sizeof(struct board),
    .load = load,
    .fold = fold,
    .store = store,
    .answer = bounty_answer,
    .jobs = (const struct job[]){{.name = "expire bounties", .every = 10 * SECOND, .run = expire}, {0}},
};
