#include "handlers/bounty/answer.h"

#include "core/units.h"
#include "handlers/bounty/views.h"
#include "pipeline/control.h"

int bounty_answer(const struct inquiry *inquiry, struct answer *answer)
{
    if (inquiry->question.intent != ASKS_BOUNTIES)
        return 0;
    /* The richest of those that the asker could take on, and then the nearest in level. */
    struct rows rows;
    int64_t now;
    TRY(control_now(inquiry->db, &now));
    TRY(db_query(
        inquiry->db, inquiry->arena, &rows,
        "SELECT entry, creature, place, copper FROM ? ORDER BY GREATEST(level, ?), copper DESC, id LIMIT 3",
        bounties_open_to(inquiry->db, inquiry->arena, &inquiry->asker, now), inquiry->asker.level + 3));
    FOR_EACH (row, rows)
        LIST_ADD(inquiry->arena, answer->rows,
                 (struct answer_row){.entry = (uint32_t)row_uint(row, 0),
                                     .name = row_text(row, 1),
                                     .zone = row_text(row, 2)});
    if (!rows.count)
        answer_say(inquiry, answer, "answer.bounties.none", SLOTS({0}));
    else
        answer_say(inquiry, answer, "answer.bounties",
                   SLOTS({"creature", row_text(rows.items, 1)}, {"place", row_text(rows.items, 2)},
                         {"reward", money_words(inquiry->arena, row_int(rows.items, 3))},
                         {"others", answer_others(inquiry, answer)}));
    return 0;
}
