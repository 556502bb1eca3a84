/* The board as players meet it: in `.hs bounties`, from a bot, in a scene and in a greeting. */
#include "handlers/bounty/views.h"
#include "knowledge/world/peoples.h"

enum { ID, ENTRY, CREATURE, LEVEL, PLACE, COPPER };

/* The open bounties that this character can attack, best first: the richest of those from 8 levels below them
 * to 3 above, and then the nearest to that range. With `since`, only what others have caused since then. */
static int load_suited(struct batch *batch, const struct character *who, int64_t at, int64_t since, int most,
                       struct rows *rows)
{
    return db_query(
        batch->db, batch->arena, rows,
        "SELECT id, entry, creature, level, place, copper FROM hearsay_bounties FORCE INDEX (one_open_bounty)"
        " WHERE open_entry IS NOT NULL AND expires_at > ? AND COALESCE(closed_to, 0) & ? = 0"
        " AND (? OR posted_at BETWEEN ? AND ? AND NOT (poster <=> ?))"
        " ORDER BY GREATEST(? - CAST(level AS SIGNED), CAST(level AS SIGNED) - ?, 0), copper DESC, id LIMIT ?",
        db_time(at), mask_of(who->race), since == NEVER, db_time(since), db_time(at), persona_of(who),
        who->level - 8, who->level + 3, most);
}

static const char *reward_of(struct arena *arena, const struct row *bounty)
{
    return line_money(arena, row_int(bounty, COPPER));
}

int tell_bounties(struct notice *notice, const struct asking *asking)
{
    struct rows rows;
    TRY(load_suited(notice->batch, asking->who, asking->now, NEVER, INT32_MAX, &rows));
    notice_add(notice, rows.count ? "console.bounties" : "console.bounties.none", NO_SLOTS);
    for (const struct row *row = rows.items; row < rows.items + MIN(rows.count, (size_t)NOTICE_ROWS); row++)
        notice_add(notice, row_text(row, PLACE) ? "console.bounty.placed" : "console.bounty",
                   SLOTS({"creature", row_text(row, CREATURE)}, {"level", row_text(row, LEVEL)},
                         {"place", row_text(row, PLACE)}, {"reward", reward_of(asking->arena, row)}));
    notice_add_remainder(notice, rows.count);
    return 0;
}

int answer_bounties(const struct inquiry *inquiry, struct answer *answer)
{
    enum { NAMED = 3 };
    struct rows rows;
    TRY(load_suited(&(struct batch){inquiry->db, inquiry->arena}, &inquiry->asker, inquiry->now, NEVER, NAMED,
                    &rows));
    FOR_EACH (row, rows)
        LIST_ADD(inquiry->arena, answer->rows,
                 (struct answer_row){.entry = (uint32_t)row_uint(row, ENTRY),
                                     .name = row_text(row, CREATURE),
                                     .zone = row_text(row, PLACE)});
    if (!rows.count)
        answer_say(inquiry, answer, "answer.bounties.none", NO_SLOTS);
    else
        answer_say(inquiry, answer, "answer.bounties",
                   SLOTS({"creature", row_text(rows.items, CREATURE)}, {"place", row_text(rows.items, PLACE)},
                         {"reward", reward_of(inquiry->arena, rows.items)},
                         {"others", answer_others(inquiry, answer)}));
    return 0;
}

/* Those posted here come first, and General has no others. */
static int offer_points(struct occasion *occasion)
{
    enum { MOST_POINTS = 5 };
    struct arena *arena = occasion->batch->arena;
    struct rows rows;
    TRY(load_suited(occasion->batch, occasion->human, occasion->batch->now, NEVER, INT32_MAX, &rows));
    for (int is_here = 1, points = 0; is_here >= (occasion->kind == FOR_GENERAL); is_here--) {
        FOR_EACH (row, rows) {
            if (text_equal(row_text(row, PLACE), occasion->place.name) != is_here || !row_int(row, COPPER) ||
                points++ >= MOST_POINTS)
                continue;
            const struct slot *slots = SLOTS({"creature", row_text(row, CREATURE)},
                                             MONEY_SLOT("reward", money_as_said(row_int(row, COPPER))));
            occasion_add_point(
                occasion, arena_printf(arena, "bounty %s", row_text(row, ID)),
                (struct talking_point){occasion->kind == FOR_GENERAL ? "general.bounty" : "scene.bounty",
                                       slots, row_text(row, CREATURE),
                                       line_for(arena, "prompt.bounty", (struct choice){0}, slots),
                                       .rest = 6 * HOUR, .weight = 2});
        }
    }
    return 0;
}

/* The bounties that they caused and others collected, and the best new one. */
static int greet(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    struct notice *notice = occasion->notice;
    struct rows own, posted;
    TRY(db_query(
        batch->db, batch->arena, &own,
        "SELECT creature, collected_by, copper FROM hearsay_bounties FORCE INDEX (by_poster)"
        " WHERE poster = ? AND collected_at BETWEEN ? AND ? AND collector_guid <> ? ORDER BY copper DESC, id",
        persona_of(occasion->human), db_time(occasion->left_at), db_time(notice->cause->at),
        occasion->human->guid));
    FOR_EACH (row, own)
        LIST_ADD(batch->arena, occasion->covered_names, row_text(row, 0));
    notice->rank = 10;
    if (own.count)
        notice_add(notice, own.count > 1 ? "greeting.collected.several" : "greeting.collected",
                   SLOTS({"creature", row_text(own.items, 0)}, {"hunter", row_text(own.items, 1)},
                         {"reward", line_money(batch->arena, row_int(own.items, 2))},
                         {"number", notice_number(notice, (int64_t)own.count)}));

    TRY(load_suited(batch, occasion->human, notice->cause->at, occasion->left_at, 1, &posted));
    notice->rank = 30;
    if (posted.count)
        notice_add(notice, "greeting.bounty",
                   SLOTS({"creature", row_text(posted.items, CREATURE)},
                         {"place", row_text(posted.items, PLACE)},
                         {"reward", reward_of(batch->arena, posted.items)}));
    return 0;
}

int bounty_offer(struct occasion *occasion)
{
    return occasion->kind == FOR_SCENE || occasion->kind == FOR_GENERAL ? offer_points(occasion)
           : occasion->kind == FOR_GREETING                             ? greet(occasion)
                                                                        : 0;
}
