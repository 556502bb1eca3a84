#include "handlers/grudge/answer.h"

#include "core/units.h"
#include "handlers/grudge/ladder.h"
#include "handlers/grudge/views.h"

int grudge_answer(const struct inquiry *inquiry, struct answer *answer)
{
    if (inquiry->question.intent != ASKS_NEMESIS)
        return 0;
    struct rows rows;
    TRY(grudges_worst(inquiry->db, inquiry->arena, persona_of(&inquiry->asker), &rows));
    if (!rows.count) {
        answer_say(inquiry, answer, "answer.nemesis.none", SLOTS({0}));
        return 0;
    }
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){.name = row_text(rows.items, 0)});
    answer_say(inquiry, answer, "answer.nemesis",
               SLOTS({"rival", row_text(rows.items, 0)},
                     {"rank", line_word(inquiry->arena, rung_name((int)row_int(rows.items, 1)))},
                     {"kills", line_count(inquiry->arena, row_int(rows.items, 2), "kill")}));
    return 0;
}
