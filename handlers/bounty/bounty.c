/* A notable creature's death posts a bounty on its entry, and the next kill collects it. */
#include "core/db/bulk.h"
#include "core/map.h"
#include "handlers/bounty/hunters.h"
#include "handlers/bounty/views.h"
#include "handlers/handler.h"
#include "knowledge/language/lines.h"
#include "knowledge/people/readers.h"
#include "knowledge/world/cache.h"
#include "knowledge/world/quarry.h"
#include "pipeline/state.h"

enum { LEVELS_ABOVE = 5 };

static const struct fact_kind facts[] = {{"bounty", .importance = 6, .head_start = HOUR, .approval = 4}, {0}};

enum bounty_state { OPEN, COLLECTED, EXPIRED };
static const char *const state_names[] = {"open", "collected", "expired"};

struct bounty {
    uint64_t id;
    uint32_t entry;
    const char *creature, *grade, *place, *first_killer;
    uint64_t poster;
    int level;
    uint32_t closed_to;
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
    struct hunters hunters;
    const struct quarries *quarries; /* NULL if the world cannot be asked */
    int64_t last_id;
    struct {
        int64_t at;
        bool changed;
    } announced[CRIER_COUNT];
};

static const struct character *hunter_of(const struct event *kill)
{
    return kill->actor->bot && kill->credit && !kill->credit->bot ? kill->credit : kill->actor;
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

static void pin(struct batch *batch, struct board *board, struct bounty bounty)
{
    struct bounty *pinned = ARENA_NEW(batch->arena, struct bounty);
    *pinned = bounty;
    LIST_ADD(batch->arena, board->bounties, pinned);
    map_put(batch->arena, &board->latest_by_entry, KEY(bounty.entry), pinned);
}

/* Few bounties are announced or paid, so each topic counts its own turns. */
static const char *word(struct batch *batch, const char *topic, const struct bounty *bounty,
                        const struct event *event)
{
    struct arena *arena = batch->arena;
    const struct character *hunter = hunter_of(event);
    struct value turns = value_get(batch, topic, 0);
    value_set(batch, topic, 0, (struct value){turns.number + 1});
    return line_for(arena, topic, (struct choice){.turn = (uint64_t)turns.number},
                    SLOTS({"creature", bounty->creature}, {"hunter", hunter->name},
                          {"killer", event->actor->name}, {"place", event->place.name},
                          MONEY_SLOT("reward", bounty->copper), MONEY_SLOT("paid", bounty->paid)));
}

/* Bots kill the same few creatures over and over. One posting and one collection of each will do for a week.
 */
static bool is_old_news(struct batch *batch, const char *topic, const struct event *event)
{
    return !batch_rested(batch, arena_printf(batch->arena, "%s %" PRIu32, topic, event->creature->entry), 0,
                         event->at, 7 * DAY);
}

static void announce(struct batch *batch, struct board *board, const char *topic, const struct bounty *bounty,
                     const struct event *event)
{
    const struct settings *settings = batch->settings;
    enum crier crier = hunter_of(event)->bot ? FOR_BOTS : FOR_HUMANS;
    int64_t gap = crier == FOR_BOTS ? settings->bounty_announce_gap : settings->bounty_human_announce_gap;
    if (is_plain_elite(event->creature) || llabs(event->at - board->announced[crier].at) < gap ||
        (crier == FOR_BOTS && gap && is_old_news(batch, topic, event)))
        return;
    board->announced[crier].at = event->at;
    board->announced[crier].changed = true;
    batch_announce(batch, event, bounty->closed_to, word(batch, topic, bounty, event));
}

static void post(struct batch *batch, struct board *board, const struct event *event, uint32_t closed_to)
{
    const struct creature *victim = event->creature;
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
                        .first_killer = event->actor->name,
                        .poster = event->actor->bot ? 0 : persona_of(event->actor),
                        .closed_to = closed_to,
                        .state = OPEN,
                        .copper = MIN(reward, (int64_t)INT32_MAX),
                        .posted_at = event->at,
                        .expires_at = event->at + batch->settings->bounty_lifetime,
                        .collected_at = NEVER,
                        .changed = true});
    announce(batch, board, "bounty.posted", LIST_LAST(board->bounties), event);
}

/* A creature far above the collector pays as one that they could have fought would. */
static int64_t earned_by(const struct bounty *bounty, const struct character *collector)
{
    int64_t level = MIN(bounty->level, collector->level + LEVELS_ABOVE);
    return bounty->copper * level * level / ((int64_t)bounty->level * bounty->level);
}

static void mail_reward(struct batch *batch, const struct bounty *bounty, const struct event *event)
{
    WRITING_TO(batch, persona_of(bounty->collector), bounty->collector->name);
    const char *topic = event->actor->bot ? "bounty.mail.companion" : "bounty.mail";
    const char *closing = bounty->paid < earned_by(bounty, bounty->collector) ? "bounty.mail.capped"
                          : bounty->paid < bounty->copper                     ? "bounty.mail.junior"
                                                                              : "bounty.mail.closing";
    const char *body = arena_printf(batch->arena, "%s\n\n%s", word(batch, topic, bounty, event),
                                    word(batch, closing, bounty, event));
    batch_mail(batch, event->id, bounty->collector->guid, word(batch, "bounty.mail.subject", bounty, event),
               body, bounty->paid);
}

static void collect(struct batch *batch, struct board *board, struct bounty *bounty,
                    const struct event *event)
{
    const struct character *hunter = hunter_of(event);
    bounty->state = COLLECTED;
    bounty->collected_at = MAX(event->at, bounty->posted_at); /* a late row must not shorten the rest */
    bounty->collector = hunter;
    bounty->changed = true;
    bounty->paid = hunters_credit(batch, &board->hunters, hunter, bounty->collected_at,
                                  hunter->bot ? 0 : earned_by(bounty, hunter));
    if (bounty->paid)
        mail_reward(batch, bounty, event);
    announce(batch, board, "bounty.collected", bounty, event);

    /* The story says what they got for it. A bot is only supposed to have been paid. */
    struct fact fact =
        fact_at(batch->arena, facts, event, hunter, hunter->bot ? bounty->copper : bounty->paid);
    fact.object.name = bounty->creature;
    if (fact.story.number)
        batch_add_fact(batch, fact);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct board *board = state;
    if (!is_notable_kill(event))
        return;

    uint32_t closed_to =
        board->quarries ? quarry_closed_to(board->quarries, event->creature->entry, event->actor->race) : 0;
    if (closed_to == EVERY_RACE)
        return;
    struct bounty *latest = map_get(&board->latest_by_entry, KEY(event->creature->entry));
    if (latest && latest->state == OPEN && event->at >= latest->expires_at) {
        latest->state = EXPIRED;
        latest->changed = true;
    }

    if (latest && latest->state == OPEN)
        collect(batch, board, latest, event);
    else if (!latest || event->at >= latest->collected_at + batch->settings->bounty_rest)
        post(batch, board, event, closed_to);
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
    id_list latest = {0};
    TRY(db_query_ids(batch->db, batch->arena, &latest,
                     "SELECT MAX(id) FROM hearsay_bounties WHERE entry IN (?) GROUP BY entry", entries));
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, entry, creature, level, grade, place, first_killer, state, copper, posted_at,"
                 " expires_at, collected_at, closed_to FROM hearsay_bounties WHERE id IN (?)",
                 latest));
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
                            .collected_at = row_time(row, 11),
                            .closed_to = (uint32_t)row_uint(row, 12)});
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
        LIST_ADD(batch->arena, entries, event->creature->entry);
        const struct character *hunter = hunter_of(event);
        if (!hunter->bot) {
            LIST_ADD(batch->arena, humans, hunter->guid);
            earliest = MIN(earliest, event->at);
        }
    }
    if (!entries.count)
        return 0;

    board->quarries = world_cache_quarries(batch->world_cache);
    TRY(load_latest(batch, board, entries));
    if (humans.count)
        TRY(hunters_load(batch, &board->hunters, humans, earliest));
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
        " posted_at, expires_at, collected_at, collected_by, collector_guid, paid, open_entry, account, poster, closed_to) VALUES",
        "state, collected_at, collected_by, collector_guid, paid, open_entry, account");
    FOR_EACH (item, board->bounties) {
        const struct bounty *bounty = *item;
        const struct character *collector = bounty->collector;
        if (bounty->changed)
            bulk_add(&rows, bounty->id, bounty->entry, bounty->creature, bounty->level, bounty->grade,
                     bounty->place, bounty->first_killer, state_names[bounty->state], bounty->copper,
                     db_time(bounty->posted_at), db_time(bounty->expires_at), db_time(bounty->collected_at),
                     collector ? collector->name : NULL, db_id(collector ? collector->guid : 0), bounty->paid,
                     db_id(bounty->state == OPEN ? bounty->entry : 0),
                     db_id(collector && bounty->paid ? hunter_account(&board->hunters, collector->guid) : 0),
                     db_id(bounty->poster), board->quarries ? db_uint(bounty->closed_to) : db_text(NULL));
    }
    TRY(bulk_finish(&rows));
    TRY(hunters_store(batch, &board->hunters));
    for (size_t crier = 0; crier < CRIER_COUNT; crier++)
        if (board->announced[crier].changed)
            TRY(state_set(batch->db, crier_keys[crier], board->announced[crier].at));
    return 0;
}

/* For those that were posted while the world could not be asked. One that nobody can hunt is withdrawn.
 * Returns 1 if more are left. */
static int ask_whom_they_are_closed_to(struct batch *batch)
{
    enum { STEP = 200 };
    struct rows unasked;
    TRY(db_query(batch->db, batch->arena, &unasked,
                 "SELECT id, entry FROM hearsay_bounties FORCE INDEX (by_closed_to)"
                 " WHERE closed_to IS NULL AND open_entry IS NOT NULL LIMIT ?",
                 (int)STEP));
    const struct quarries *quarries = unasked.count ? world_cache_quarries(batch->world_cache) : NULL;
    for (size_t i = 0; quarries && i < unasked.count; i++) {
        uint32_t races = quarry_closed_to(quarries, (uint32_t)row_uint(&unasked.items[i], 1), 0);
        TRY(db_exec(
            batch->db,
            "UPDATE hearsay_bounties SET closed_to = ?, expires_at = IF(?, posted_at, expires_at) WHERE id = ?",
            races, races == EVERY_RACE, row_uint(&unasked.items[i], 0)));
    }
    return quarries && unasked.count == STEP;
}

static int expire(struct batch *batch, int64_t feed_time)
{
    int more = ask_whom_they_are_closed_to(batch);
    TRY(more);
    TRY(db_exec(batch->db,
                "UPDATE hearsay_bounties FORCE INDEX (by_expiry) SET state = 'expired', open_entry = NULL"
                " WHERE state = 'open' AND expires_at <= ?",
                db_time(feed_time)));
    return more;
}

/* Humans' rewards, and the kill that put each boss on the board for the first time. */
static int recall(struct batch *batch, int64_t before, int64_t most, fact_list *past)
{
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "(SELECT collected_at AS at, persona, collected_by, place, hearsay_bounties.paid, creature, TRUE FROM hearsay_characters"
        " STRAIGHT_JOIN hearsay_hunters USING (persona) STRAIGHT_JOIN hearsay_bounties ON collector_guid = guid"
        " WHERE bot = FALSE AND hearsay_bounties.paid > 0 AND collected_at < ? AND collected_at >= FROM_UNIXTIME(born)"
        " ORDER BY collected_at DESC LIMIT ?)"
        " UNION ALL (SELECT posted_at, poster, first_killer, place, level, creature, FALSE"
        " FROM (SELECT MIN(id) AS id FROM hearsay_bounties GROUP BY entry) AS earliest STRAIGHT_JOIN hearsay_bounties USING (id)"
        " WHERE grade = 'boss' AND posted_at < ? ORDER BY id DESC LIMIT ?)",
        db_time(before), most, db_time(before), most));
    FOR_EACH (row, rows)
        LIST_ADD(
            batch->arena, *past,
            (struct fact){.kind = row_int(row, 6) ? facts : fact_kind_named("kill"),
                          .at = row_time(row, 0),
                          .story = {{row_uint(row, 1), row_text(row, 2)}, row_text(row, 3), row_int(row, 4)},
                          .object.name = row_text(row, 5),
                          .foe = row_int(row, 6) ? ANY_FOE : BOSS});
    return 0;
}

/* When a hunter is gone, the bounties and the totals stay as nobody's. */
HANDLER(
    bounty, .tables = "hearsay_bounties hearsay_hunters", .facts = facts, .on = HOOKS({"kill", fold}),
    .state_size = sizeof(struct board), .load = load, .store = store,
    .jobs = JOBS({"expire bounties", 10 * SECOND, expire}), .lookups = bounty_lookups, .offer = bounty_offer,
    .recall = recall,
    .past = PAST(
        {"hearsay_bounties", "posted_at < @start AND COALESCE(collected_at, expires_at) >= @start",
         "state = 'open', open_entry = entry, collected_at = NULL, collected_by = NULL, collector_guid = NULL, account = NULL, paid = 0"}),
    .counts = COUNTS({"open_bounties", "Bounties that are open.",
                      "hearsay_bounties FORCE INDEX (one_open_bounty) WHERE open_entry IS NOT NULL"}),
    .persona_columns = PERSONA_COLUMNS({"hearsay_hunters", "persona", CLEAR_COLUMN},
                                       {"hearsay_bounties", "poster", CLEAR_COLUMN}));
