/* The verbs that only read: bounties, grudges, who, wipe and rumors. */
#include "core/units.h"
#include "handlers/band/lineups.h"
#include "handlers/bounty/views.h"
#include "handlers/console/verbs.h"
#include "handlers/grudge/ladder.h"
#include "handlers/wipe/report.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/discretion.h"
#include "knowledge/people/identity.h"
#include "knowledge/people/registry.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/peoples.h"

enum { LISTED = 5, RUMORS_CONSIDERED = 25 };

static int say_only(struct notice *notice, const char *topic)
{
    notice_add(notice, topic, NO_SLOTS);
    return 0;
}

/* Returns how many there were. The server would read each a second time to count them. */
static size_t keep_first(struct rows *rows)
{
    size_t total = rows->count;
    rows->count = MIN(total, (size_t)LISTED);
    return total;
}

static void add_remainder(struct notice *notice, size_t total)
{
    if (total > LISTED)
        notice_add(notice, "console.more", SLOTS({"number", notice_number(notice, (int64_t)total - LISTED)}));
}

/* The richest of those from 8 levels below the reader to 3 above, and then the nearest to that range. */
int show_bounties(struct notice *notice, const char *argument)
{
    (void)argument;
    struct batch *batch = notice->batch;
    if (!batch->settings->bounty_enabled)
        return say_only(notice, "console.bounties.off");
    int level = notice->cause->act.who.level;
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT creature, level, place, copper FROM ?"
        " ORDER BY GREATEST(? - CAST(level AS SIGNED), CAST(level AS SIGNED) - ?, 0), copper DESC, id",
        bounties_open_to(batch->db, batch->arena, &notice->cause->act.who, notice->cause->at), level - 8,
        level + 3));
    if (!rows.count)
        return say_only(notice, "console.bounties.none");
    notice_add(notice, "console.bounties", NO_SLOTS);
    size_t total = keep_first(&rows);
    FOR_EACH (row, rows)
        notice_add(notice, row_text(row, 2) ? "console.bounty.placed" : "console.bounty",
                   SLOTS({"creature", row_text(row, 0)}, {"level", row_text(row, 1)},
                         {"place", row_text(row, 2)},
                         {"reward", money_words(batch->arena, row_int(row, 3))}));
    add_remainder(notice, total);
    return 0;
}

/* Those in which the reader is `role`, "killer" or "victim": against `rival`, or with 0 anyone. */
static int list_grudges(struct notice *notice, const char *role, uint64_t rival)
{
    struct batch *batch = notice->batch;
    struct rows rows;
    id_list gone, rivals = {0};
    struct db_value other = db_name(text_equal(role, "killer") ? "victim" : "killer");
    TRY(characters_gone(batch->db, batch->arena, &gone));
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT ?, rung, kills, last_at FROM hearsay_grudges WHERE ? = ? AND (? = 0 OR ? = ?) AND ? NOT IN (?)"
        " ORDER BY kills DESC, last_at DESC, 1",
        other, db_name(role), notice->reader->persona, rival, other, rival, other, gone));
    size_t total = keep_first(&rows);
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, rivals, row_uint(row, 0));
    struct map names;
    TRY(registry_names(batch->db, batch->arena, rivals, &names));
    FOR_EACH (row, rows)
        if (map_get(&names, KEY(row_uint(row, 0))))
            notice_add(notice, arena_printf(batch->arena, "console.grudge.%s", role),
                       SLOTS({"rival", map_get(&names, KEY(row_uint(row, 0)))},
                             {"rank", line_word(batch->arena, rung_name((int)row_int(row, 1)))},
                             {"kills", line_count(batch->arena, row_int(row, 2), "kill")},
                             {"time", notice_time_since(notice, row_time(row, 3))}));
    add_remainder(notice, total);
    return 0;
}

static int list_grudges_with(struct notice *notice, uint64_t rival)
{
    TRY(list_grudges(notice, "victim", rival));
    return list_grudges(notice, "killer", rival);
}

int show_grudges(struct notice *notice, const char *argument)
{
    (void)argument;
    if (!notice->batch->settings->grudge_enabled)
        return say_only(notice, "console.grudges.off");
    notice_add(notice, "console.grudges", NO_SLOTS);
    TRY(list_grudges_with(notice, 0));
    if (notice->lines.count > 1)
        return 0;
    notice->lines.count = 0;
    return say_only(notice, "console.grudges.none");
}

static int add_traits(struct notice *notice, const struct character *bot)
{
    struct identity identity;
    TRY(identity_load(notice->batch->db, notice->batch->arena, bot, &identity));
    notice_add(notice, "console.who.nature",
               SLOTS({"archetype", identity.traits[ARCHETYPE]->label},
                     {"temperament", identity.traits[TEMPERAMENT]->label},
                     {"voice", identity.traits[VOICE]->label}));
    notice_add(
        notice, "console.who.ways",
        SLOTS({"motivation", identity.traits[MOTIVATION]->label}, {"habit", identity.traits[HABIT]->label}));
    return 0;
}

static int add_bands(struct notice *notice, const struct character *who)
{
    struct rows rows;
    TRY(db_query(notice->batch->db, notice->batch->arena, &rows,
                 "SELECT name FROM hearsay_lineups l" JOIN_REGULARS
                 " WHERE a.persona = ? AND name IS NOT NULL ORDER BY last_seen DESC, l.id LIMIT 2",
                 persona_of(who)));
    FOR_EACH (row, rows)
        notice_add(notice, "console.who.band", SLOTS({"name", who->name}, {"band", row_text(row, 0)}));
    return 0;
}

static const char *feeling_topic(int64_t liking)
{
    enum { NOTICEABLE = 5 };
    if (liking <= -NOTICEABLE)
        return liking <= LOATHING ? "console.who.loathes" : "console.who.dislikes";
    if (liking >= NOTICEABLE)
        return liking >= -LOATHING ? "console.who.adores" : "console.who.likes";
    return "console.who.indifferent";
}

static int add_feeling(struct notice *notice, const struct character *bot)
{
    int64_t liking;
    TRY(db_query_int(notice->batch->db, &liking,
                     "SELECT liking FROM hearsay_relations WHERE holder = ? AND other = ?", persona_of(bot),
                     notice->reader->persona));
    notice_add(notice, feeling_topic(liking), SLOTS({"name", bot->name}));
    return 0;
}

/* It reads no belief or memory, so it has no secret to give away. */
int show_character(struct notice *notice, const char *argument)
{
    struct batch *batch = notice->batch;
    if (!*argument)
        return say_only(notice, "console.help.who");
    struct character who;
    int found = character_named(batch->db, batch->arena, argument, &who);
    if (found == -ESRCH)
        return say_only(notice, "console.who.nobody");
    TRY(found);
    notice_add(notice, who.bot ? "console.who" : "console.who.human",
               SLOTS({"name", who.name}, {"level", notice_number(notice, who.level)},
                     {"race", line_word(batch->arena, race_name(who.race))},
                     {"class", line_word(batch->arena, class_name(who.class_id))}));
    if (who.bot)
        TRY(add_traits(notice, &who));
    if (batch->settings->band_enabled)
        TRY(add_bands(notice, &who));
    if (who.bot && batch->settings->relation_enabled)
        TRY(add_feeling(notice, &who));
    return batch->settings->grudge_enabled ? list_grudges_with(notice, persona_of(&who)) : 0;
}

static const char *order_of_deaths(struct notice *notice, casualty_list deaths)
{
    enum { NAMED = 10 };
    struct arena *arena = notice->batch->arena;
    struct text order = {.arena = arena};
    id_list fallen = {0};
    FOR_EACH (death, deaths) {
        if (!ids_have(fallen, (*death)->persona) && fallen.count < NAMED)
            text_addf(&order, "%s%s", fallen.count ? ", " : "", (*death)->victim);
        ids_add_once(arena, &fallen, (*death)->persona);
    }
    if (fallen.count > NAMED)
        text_addf(&order, ", %s",
                  notice_words(notice, "wipe.order.more",
                               SLOTS({"more", notice_number(notice, (int64_t)fallen.count - NAMED)})));
    return text_string(&order);
}

int show_wipe(struct notice *notice, const char *argument)
{
    (void)argument;
    struct batch *batch = notice->batch;
    if (!batch->settings->wipe_enabled)
        return say_only(notice, "console.wipe.off");
    struct rows own;
    TRY(db_query(
        batch->db, batch->arena, &own,
        "SELECT incident_id FROM hearsay_deaths FORCE INDEX (by_persona) STRAIGHT_JOIN hearsay_incidents i ON i.id = incident_id"
        " WHERE persona = ? AND state <> 'averted' ORDER BY happened_at DESC LIMIT 1",
        notice->reader->persona));
    if (!own.count)
        return say_only(notice, "console.wipe.none");
    struct sql latest = sql_new(batch->db, batch->arena);
    sql_add(&latest, "incident_id = ?", row_uint(own.items, 0));
    casualty_list deaths = {0};
    TRY(casualties_load(batch, latest, &deaths));
    if (!deaths.count)
        return say_only(notice, "console.wipe.none");

    struct past_wipe wipe = summarize_wipe(deaths);
    int64_t wipes;
    TRY(db_query_int(
        batch->db, &wipes,
        "SELECT (SELECT COALESCE(MAX(number), 0) FROM hearsay_wipe_reports WHERE persona = ?) + COUNT(DISTINCT i.id)"
        " FROM hearsay_incidents i FORCE INDEX (by_state) STRAIGHT_JOIN hearsay_deaths FORCE INDEX (by_incident)"
        " ON incident_id = i.id WHERE state = 'open' AND NOT was_closed AND persona = ?",
        notice->reader->persona, notice->reader->persona));
    const char *place = deaths.items[0]->place.name;
    const struct slot *slots =
        SLOTS({"time", notice_time_since(notice, LIST_LAST(deaths)->at)}, {"place", place},
              {"number", notice_number(notice, MAX(wipes, 1))}, {"killer", wipe.killer},
              {"seconds", line_count(batch->arena, wipe.seconds, "second")},
              {"order", order_of_deaths(notice, deaths)});
    notice_add(notice, place ? "console.wipe.placed" : "console.wipe", slots);
    notice_add(notice, wipe.killer ? "console.wipe.killer" : "console.wipe.environment", slots);
    notice_add(notice, "console.wipe.order", slots);
    return 0;
}

/* One feud makes many facts, and would fill the list. */
static bool is_retread(belief_list told, const struct fact *fact)
{
    FOR_EACH (earlier, told)
        if (fact->object.name && text_equal(earlier->fact.object.name, fact->object.name) &&
            text_equal(earlier->fact.story.doer.name, fact->story.doer.name))
            return true;
    return false;
}

#define LATEST_OF_A_KIND \
    "(SELECT id, secret FROM hearsay_facts FORCE INDEX (by_kind) WHERE kind = ? ORDER BY happened_at DESC, id DESC LIMIT ?)"

/* The stories with the most buzz, each with whoever is furthest from its source. That of a story which was
 * never retold goes by its kind and its age, so the latest of each kind will do. */
static int find_stories(struct batch *batch, struct rows *stories)
{
    struct sql latest = sql_new(batch->db, batch->arena);
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        sql_add(&latest, kind ? " UNION ALL " LATEST_OF_A_KIND : LATEST_OF_A_KIND, fact_kind_name(kind),
                (int)RUMORS_CONSIDERED);
    return db_query(
        batch->db, batch->arena, stories,
        "SELECT fact_id, (SELECT holder FROM hearsay_beliefs b FORCE INDEX (by_fact) WHERE b.fact_id = loudest.fact_id AND confidence >= ?"
        " ORDER BY b.fact_id DESC, hops DESC, holder DESC LIMIT 1) FROM ("
        "(SELECT fact_id, buzz FROM hearsay_spread FORCE INDEX (by_buzz) WHERE NOT secret ORDER BY buzz DESC, fact_id DESC LIMIT ?)"
        " UNION ALL (SELECT latest.id, " BUZZ
        " FROM (?) AS latest LEFT JOIN hearsay_spread s ON s.fact_id = latest.id"
        " STRAIGHT_JOIN hearsay_beliefs b ON b.fact_id = latest.id WHERE s.fact_id IS NULL AND NOT latest.secret GROUP BY latest.id)"
        " ORDER BY buzz DESC, fact_id DESC LIMIT ?) AS loudest ORDER BY buzz DESC, fact_id DESC",
        (double)batch->settings->rumor_floor_percent / 100, (int)RUMORS_CONSIDERED, latest,
        (int)RUMORS_CONSIDERED);
}

int show_rumors(struct notice *notice, const char *argument)
{
    (void)argument;
    struct batch *batch = notice->batch;
    if (!batch->settings->rumor_enabled)
        return say_only(notice, "console.rumors.off");
    struct rows stories;
    TRY(find_stories(batch, &stories));
    id_list tellers = {0};
    FOR_EACH (story, stories)
        LIST_ADD(batch->arena, tellers, row_uint(story, 1));
    belief_list beliefs;
    TRY(beliefs_of(batch->db, batch->arena, tellers, &beliefs));

    belief_list told = {0};
    FOR_EACH (story, stories) {
        struct sayable sayable =
            may_say(batch->arena, batch->settings, beliefs, row_uint(story, 1), (struct audience){0});
        FOR_EACH (belief, sayable.beliefs)
            if ((*belief)->fact.id == row_uint(story, 0) && told.count < LISTED &&
                !is_retread(told, &(*belief)->fact))
                LIST_ADD(batch->arena, told, **belief);
    }
    notice_add(notice, told.count ? "console.rumors" : "console.rumors.none", NO_SLOTS);
    FOR_EACH (belief, told)
        notice_add(notice, belief->hops ? "console.rumor.heard" : "console.rumor.seen",
                   SLOTS({"story", fact_words(batch->arena, &belief->fact, &belief->story)}));
    return 0;
}
