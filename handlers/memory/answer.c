#include "handlers/memory/answer.h"

#include "core/clock.h"
#include "knowledge/language/glossary.h"

#include <time.h>

/* By the host's clock, which is the players' too. An evening's play runs past midnight, so a day turns at
 * five. */
static int64_t start_of_day(int64_t instant)
{
    enum { DAWN = 5 };
    time_t seconds = (instant - DAWN * HOUR) / SECOND;
    struct tm day;
    localtime_r(&seconds, &day);
    return (seconds - (day.tm_hour * 3600 + day.tm_min * 60 + day.tm_sec)) * SECOND + DAWN * HOUR;
}

static void tell(const struct inquiry *inquiry, struct answer *answer, const char *topic, const char *story,
                 int64_t at)
{
    const char *time = line_duration(inquiry->arena, inquiry->now - at);
    LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){story ? story : time});
    SAY(topic, {"story", story ? line_sentence(inquiry->arena, story) : NULL}, {"time", time});
    answer->is_verbatim = true;
}

/* A memory was worded in the realm's language, whichever the asker reads. */
static const char *as_remembered(const char *name)
{
    SPEAKING(realm_language());
    return local_name(name);
}

/* A deed is in our words, and no secret. One that has a doer and no victim among characters is a kill. */
int answer_deeds(const struct inquiry *inquiry, struct answer *answer)
{
    if (!inquiry->bot)
        return 0;
    const struct question *question = &inquiry->question;
    const struct thing *named = thing_asked(question, WORLD_THINGS);
    const char *name = named ? named->name : "";
    bool is_yesterday = question_has(question, "yesterday"),
         is_dated = is_yesterday || question_has(question, "today");
    int64_t from = is_dated ? start_of_day(inquiry->now) - is_yesterday * DAY : 0;
    struct rows rows;
    TRY(db_query(
        inquiry->db, inquiry->arena, &rows,
        "SELECT text, happened_at FROM hearsay_memories WHERE holder = ? AND human = ? AND kind = 'deed'"
        " AND happened_at >= ? AND happened_at < ? AND (NOT ? OR doer_persona IS NOT NULL AND object_persona IS NULL)"
        " AND (INSTR(text, ?) OR INSTR(text, ?))"
        " ORDER BY ? AND doer_persona IN (holder, human) DESC, IF(?, importance, 0) DESC, happened_at DESC, id DESC LIMIT 1",
        persona_of(inquiry->bot), persona_of(&inquiry->asker), db_time(from),
        db_time(is_yesterday ? from + DAY : inquiry->now + SECOND), question_has(question, "killing"), name,
        as_remembered(name), question_has(question, "killing"), is_dated));
    if (rows.count)
        tell(inquiry, answer, "answer.deeds", row_text(rows.items, 0), row_time(rows.items, 1));
    else
        SAY("answer.deeds.none", {0});
    return 0;
}

/* The asker's own words are not repeated, since others may be listening. */
int answer_met(const struct inquiry *inquiry, struct answer *answer)
{
    if (!inquiry->bot)
        return 0;
    struct rows rows;
    TRY(db_query(
        inquiry->db, inquiry->arena, &rows,
        "SELECT IF(kind = 'deed', text, NULL), happened_at FROM hearsay_memories WHERE holder = ? AND human = ?"
        " ORDER BY happened_at, id LIMIT 1",
        persona_of(inquiry->bot), persona_of(&inquiry->asker)));
    if (rows.count)
        tell(inquiry, answer, row_text(rows.items, 0) ? "answer.met.deed" : "answer.met",
             row_text(rows.items, 0), row_time(rows.items, 1));
    else
        SAY("answer.met.never", {0});
    return 0;
}
