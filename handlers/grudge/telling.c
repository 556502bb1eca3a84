/* Grudges as players meet them: in `.hs`, from a bot, in a taunt and in a greeting. */
#include "handlers/grudge/views.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"

#include <inttypes.h>

/* The victim's nemesis, if they have one, as a row: name, rung, kills, persona. */
static int grudges_worst(struct db *db, struct arena *arena, uint64_t victim, struct rows *worst)
{
    return db_query(db, arena, worst,
                    "SELECT name, rung, kills, killer FROM hearsay_grudges FORCE INDEX (by_victim)"
                    " STRAIGHT_JOIN hearsay_characters ON persona = killer WHERE victim = ?"
                    " ORDER BY kills DESC, last_at DESC, rung DESC, killer DESC LIMIT 1",
                    victim);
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
    size_t total = rows.count;
    rows.count = MIN(total, (size_t)NOTICE_ROWS);
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, rivals, row_uint(row, 0));
    struct map names;
    TRY(registry_names(batch->db, batch->arena, rivals, &names));
    FOR_EACH (row, rows)
        if (map_get(&names, KEY(row_uint(row, 0))))
            notice_add(notice, arena_printf(batch->arena, "console.grudge.%s", role),
                       SLOTS({"rival", map_get(&names, KEY(row_uint(row, 0)))},
                             {"rank", line_word_for(batch->arena, rung_name((int)row_int(row, 1)),
                                                    text_equal(role, "killer")
                                                        ? notice->cause->actor->name
                                                        : map_get(&names, KEY(row_uint(row, 0))))},
                             {"kills", line_count(batch->arena, row_int(row, 2), "kill")},
                             {"time", notice_time_since(notice, row_time(row, 3))}));
    notice_add_remainder(notice, total);
    return 0;
}

static int list_grudges_with(struct notice *notice, uint64_t rival)
{
    TRY(list_grudges(notice, "victim", rival));
    return list_grudges(notice, "killer", rival);
}

int tell_grudges(struct notice *notice, const struct asking *asking)
{
    (void)asking;
    notice_add(notice, "console.grudges", NO_SLOTS);
    TRY(list_grudges_with(notice, 0));
    if (notice->lines.count > 1)
        return 0;
    notice->lines.count = 0;
    return notice_only(notice, "console.grudges.none");
}

int answer_nemesis(const struct inquiry *inquiry, struct answer *answer)
{
    struct rows rows;
    TRY(grudges_worst(inquiry->db, inquiry->arena, persona_of(&inquiry->asker), &rows));
    if (!rows.count) {
        answer_say(inquiry, answer, "answer.nemesis.none", NO_SLOTS);
        return 0;
    }
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){.name = row_text(rows.items, 0)});
    answer_say(inquiry, answer, "answer.nemesis",
               SLOTS({"rival", row_text(rows.items, 0)},
                     {"rank", line_word_for(inquiry->arena, rung_name((int)row_int(rows.items, 1)),
                                            row_text(rows.items, 0))},
                     {"kills", line_count(inquiry->arena, row_int(rows.items, 2), "kill")}));
    return 0;
}

static int greet(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    struct rows worst;
    const char *story = NULL;
    TRY(grudges_worst(batch->db, batch->arena, persona_of(occasion->human), &worst));
    if (!worst.count)
        return 0;
    LIST_ADD(batch->arena, occasion->covered_personas, row_uint(worst.items, 3));
    TRY(occasion_find_news(occasion, row_uint(worst.items, 3), 0, 0, &story));
    occasion->notice->rank = 20;
    if (story)
        notice_add(occasion->notice, "greeting.nemesis",
                   SLOTS({"rival", row_text(worst.items, 0)},
                         {"rank", line_word_for(batch->arena, rung_name((int)row_int(worst.items, 1)),
                                                row_text(worst.items, 0))},
                         {"story", story}));
    return 0;
}

/* A bot that has killed the human says so when they meet. */
static int offer_taunts(struct occasion *occasion)
{
    struct batch *batch = occasion->batch;
    id_list personas = {0};
    struct map bots = {0};
    FOR_EACH (bot, occasion->bots) {
        LIST_ADD(batch->arena, personas, persona_of(bot));
        map_put(batch->arena, &bots, KEY(persona_of(bot)), bot);
    }
    struct rows grudges;
    TRY(db_query(
        batch->db, batch->arena, &grudges,
        "SELECT killer, rung, kills, last_place FROM hearsay_grudges WHERE killer IN (?) AND victim = ? ORDER BY kills DESC, killer",
        personas, persona_of(occasion->human)));
    FOR_EACH (grudge, grudges) {
        const struct character *rival = map_get(&bots, KEY(row_uint(grudge, 0)));
        const char *rank = line_word_for(batch->arena, rung_name((int)row_int(grudge, 1)), rival->name);
        const struct slot *slots = SLOTS(
            {"rival", rival->name}, {"victim", occasion->human->name}, {"rank", rank},
            {"kills", line_count(batch->arena, row_int(grudge, 2), "kill")}, {"place", row_text(grudge, 3)});
        occasion_add_point(
            occasion, arena_printf(batch->arena, "taunt %" PRIu64, persona_of(rival)),
            (struct talking_point){"scene.taunt", slots, rank,
                                   line_for(batch->arena, "prompt.grudge", (struct choice){0}, slots), rival,
                                   .rest = batch->settings->director_taunt_gap});
    }
    return 0;
}

int grudge_offer(struct occasion *occasion)
{
    if (occasion->kind == FOR_WHO) {
        size_t before = occasion->notice->lines.count;
        occasion->notice->rank = 30;
        TRY(list_grudges_with(occasion->notice, persona_of(occasion->about)));
        if (occasion->notice->lines.count > before)
            LIST_ADD(occasion->batch->arena, occasion->covered_personas, persona_of(occasion->about));
        return 0;
    }
    return occasion->kind == FOR_GREETING    ? greet(occasion)
           : occasion->kind == FOR_ENCOUNTER ? offer_taunts(occasion)
                                             : 0;
}
