/* Tells a human at login what happened while they were away: from facts, never from what bots believe. */
#include "core/units.h"
#include "handlers/band/lineups.h"
#include "handlers/bounty/views.h"
#include "handlers/grudge/ladder.h"
#include "handlers/grudge/views.h"
#include "handlers/notice.h"

enum { MOST_ITEMS = 4, FACTS_CONSIDERED = 100 };

/* By this the script knows to hold the notice until the loading screen is gone. */
static const char subject[] = "greeting";

struct arrival {
    const struct event *login;
    int64_t left_at; /* NEVER for their first */
};

struct arrivals {
    struct players players;
    LIST_OF(struct arrival) to_greet;
};

struct digest {
    struct notice notice;
    struct sql away; /* "BETWEEN logout AND login" */
    struct sql own;  /* the creatures whose bounties they caused, and which were collected meanwhile */
    uint64_t rival;  /* who has had a line already, or 0 */
};

static int add_own_bounties(struct digest *digest)
{
    struct batch *batch = digest->notice.batch;
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT creature, collected_by, copper FROM hearsay_bounties FORCE INDEX (by_poster)"
                 " WHERE poster = ? AND collected_at ? AND collector_guid <> ? ORDER BY copper DESC, id",
                 digest->notice.reader->persona, digest->away, digest->notice.cause->act.who.guid));
    FOR_EACH (row, rows)
        sql_add_item(&digest->own, "?", row_text(row, 0));
    if (rows.count)
        notice_add(&digest->notice, rows.count > 1 ? "greeting.collected.several" : "greeting.collected",
                   SLOTS({"creature", row_text(rows.items, 0)}, {"hunter", row_text(rows.items, 1)},
                         {"reward", money_words(batch->arena, row_int(rows.items, 2))},
                         {"number", notice_number(&digest->notice, (int64_t)rows.count)}));
    return 0;
}

/* Adds the latest facts from their absence that have this value in an indexed column. */
static void consider(const struct digest *digest, struct sql *facts, const char *column,
                     struct db_value value)
{
    sql_add(facts, facts->text.length ? " UNION " : "");
    sql_add(facts,
            "(SELECT id FROM hearsay_facts WHERE ? = ? AND happened_at ? ORDER BY happened_at DESC LIMIT ?)",
            db_name(column), value, digest->away, (int)FACTS_CONSIDERED);
}

/* The biggest of those facts that meet the condition, or NULL. What an admin plants need not be true. */
static int find_story(const struct digest *digest, struct sql facts, struct sql condition, const char **story)
{
    struct batch *batch = digest->notice.batch;
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT " FACT_COLUMNS
        " FROM (?) AS latest STRAIGHT_JOIN hearsay_facts f ON f.id = latest.id WHERE NOT secret"
        " AND kind NOT IN ('planted', 'whisper') AND ? NOT IN (doer_persona, object_persona) ?"
        " ORDER BY FIELD(kind, 'pvp', 'kill', 'promotion', 'bounty', 'wipe') DESC, number DESC, f.id DESC LIMIT 1",
        facts, digest->notice.reader->persona, condition));
    *story = NULL;
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 0);
        *story = fact_words(batch->arena, &fact, &fact.story);
    }
    return 0;
}

static int add_nemesis(struct digest *digest)
{
    struct batch *batch = digest->notice.batch;
    struct rows worst;
    TRY(grudges_worst(batch->db, batch->arena, digest->notice.reader->persona, &worst));
    if (!worst.count)
        return 0;
    digest->rival = row_uint(worst.items, 3);
    struct sql involved = sql_new(batch->db, batch->arena);
    consider(digest, &involved, "doer_persona", db_uint(digest->rival));
    consider(digest, &involved, "object_persona", db_uint(digest->rival));
    const char *story;
    TRY(find_story(digest, involved, sql_new(batch->db, batch->arena), &story));
    if (story)
        notice_add(&digest->notice, "greeting.nemesis",
                   SLOTS({"rank", line_word(batch->arena, rung_name((int)row_int(worst.items, 1)))},
                         {"story", story}));
    return 0;
}

/* The richest that they could take on. */
static int add_new_bounty(struct digest *digest)
{
    struct batch *batch = digest->notice.batch;
    const struct event *login = digest->notice.cause;
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT creature, place, copper FROM ? AND posted_at ?"
                 " AND NOT (poster <=> ?) ORDER BY GREATEST(level, ?), copper DESC, id LIMIT 1",
                 bounties_open_to(batch->db, batch->arena, &login->act.who, login->at), digest->away,
                 digest->notice.reader->persona, login->act.who.level + 3));
    FOR_EACH (row, rows)
        notice_add(&digest->notice, "greeting.bounty",
                   SLOTS({"creature", row_text(row, 0)}, {"place", row_text(row, 1)},
                         {"reward", money_words(batch->arena, row_int(row, 2))}));
    return 0;
}

/* A bounty of their own has had its line. */
static int add_news(struct digest *digest, const char *topic, const char *kinds)
{
    struct batch *batch = digest->notice.batch;
    struct sql facts = sql_new(batch->db, batch->arena), condition = sql_new(batch->db, batch->arena);
    for (char *rest = arena_strdup(batch->arena, kinds); rest;)
        consider(digest, &facts, "kind", db_text(strsep(&rest, ",")));
    sql_add(&condition, "AND (? = 0 OR ? NOT IN (doer_persona, object_persona))", digest->rival,
            digest->rival);
    if (digest->own.text.length)
        sql_add(&condition, " AND COALESCE(object, '') NOT IN (?)", digest->own);
    const char *story;
    TRY(find_story(digest, facts, condition, &story));
    if (story)
        notice_add(&digest->notice, topic, SLOTS({"story", story}));
    return 0;
}

static int add_new_band(struct digest *digest)
{
    struct batch *batch = digest->notice.batch;
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT name FROM hearsay_lineups FORCE INDEX (by_founding) WHERE " IS_BAND
                 " AND first_seen ? ORDER BY sittings DESC, id LIMIT 1",
                 digest->away));
    FOR_EACH (row, rows)
        notice_add(&digest->notice, "greeting.band", SLOTS({"band", row_text(row, 0)}));
    return 0;
}

/* What concerns them comes first, since the rest is cut. */
static int write_digest(struct digest *digest, int64_t left_at)
{
    struct notice *notice = &digest->notice;
    const struct settings *settings = notice->batch->settings;
    digest->away = digest->own = sql_new(notice->batch->db, notice->batch->arena);
    sql_add(&digest->away, "BETWEEN ? AND ?", db_time(left_at), db_time(notice->cause->at));
    notice_add(notice, "greeting.away",
               SLOTS({"player", notice->cause->act.who.name}, {"time", notice_time_since(notice, left_at)}));
    if (settings->bounty_enabled)
        TRY(add_own_bounties(digest));
    if (settings->grudge_enabled)
        TRY(add_nemesis(digest));
    if (settings->bounty_enabled)
        TRY(add_new_bounty(digest));
    TRY(add_news(digest, "greeting.guild", "guild"));
    if (settings->band_enabled)
        TRY(add_new_band(digest));
    /* A bounty that was just named has its kill for a fact, which is no news on top of it. */
    TRY(add_news(digest, "greeting.news",
                 notice->lines.count > 1 ? "wipe,bounty,promotion" : "wipe,bounty,promotion,kill,pvp"));
    notice->lines.count = notice->lines.count > 1 ? MIN(notice->lines.count, 1 + (size_t)MOST_ITEMS) : 0;
    return 0;
}

static bool is_visit(const struct event *event)
{
    return (event->kind == EVENT_LOGIN || event->kind == EVENT_LOGOUT) && !event->act.who.bot;
}

static int load(struct batch *batch, void *state)
{
    struct arrivals *arrivals = state;
    id_list personas = {0};
    FOR_EACH (event, batch->events)
        if (is_visit(event))
            LIST_ADD(batch->arena, personas, persona_of(&event->act.who));
    return players_load(batch->db, batch->arena, personas, &arrivals->players);
}

/* After a crash there is no logout, and so no telling what they have missed. */
static void fold(struct batch *batch, void *state, const struct event *event)
{
    struct arrivals *arrivals = state;
    if (!is_visit(event))
        return;
    struct player *player = player_with(&arrivals->players, persona_of(&event->act.who));
    if (event->kind == EVENT_LOGOUT) {
        player->logout_at = MAX(player->logout_at, event->at);
        return;
    }
    bool is_first = player->login_at == NEVER && player->logout_at == NEVER;
    bool was_away = player->logout_at != NEVER && player->logout_at >= player->login_at &&
                    event->at - player->logout_at >= batch->settings->greeting_absence;
    player->login_at = MAX(player->login_at, event->at);
    if ((is_first || was_away) && batch->settings->greeting_enabled && !player->quiet &&
        is_fresh(batch, event))
        LIST_ADD(batch->arena, arrivals->to_greet, (struct arrival){event, player->logout_at});
}

/* A greeting reads other handlers' tables, and an announcement goes by who is online. */
static int single_out(struct batch *batch, id_list *events)
{
    FOR_EACH (event, batch->events)
        if (is_visit(event))
            LIST_ADD(batch->arena, *events, event->id);
    return 0;
}

static int store(struct batch *batch, void *state)
{
    struct arrivals *arrivals = state;
    FOR_EACH (arrival, arrivals->to_greet) {
        const struct character *who = &arrival->login->act.who;
        struct digest digest = {.notice = {.batch = batch,
                                           .cause = arrival->login,
                                           .reader = player_with(&arrivals->players, persona_of(who)),
                                           .subject = subject}};
        if (arrival->left_at == NEVER)
            notice_add(&digest.notice, "greeting.first", SLOTS({"player", who->name}));
        else
            TRY(write_digest(&digest, arrival->left_at));
        notice_send(&digest.notice);
    }
    return players_store(batch->db, batch->arena, &arrivals->players);
}

/* It notes who comes and goes even while greetings are off, so that the first one after that is true. */
const struct handler greeting_handler = {
    .name = "greeting",
    .state_size = sizeof(struct arrivals),
    .single_out = single_out,
    .load = load,
    .fold = fold,
    .store = store,
};
