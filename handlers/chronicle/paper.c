#include "handlers/chronicle/paper.h"

#include "handlers/chronicle/edition.h"
#include "handlers/chronicle/webhook.h"
#include "knowledge/people/readers.h"

#include <stdio.h>
#include <time.h>

static const char *const sections[] = {"stories", "obituaries", "feuds", "band", "corrections"};

/* The midnight at which a week begins: that of the instant, or so many after it. */
static int64_t monday_of(int64_t instant, int weeks_on)
{
    struct tm day;
    localtime_r(&(time_t){instant / SECOND}, &day);
    struct tm monday = {.tm_year = day.tm_year,
                        .tm_mon = day.tm_mon,
                        .tm_mday = day.tm_mday - (day.tm_wday + 6) % 7 + 7 * weeks_on,
                        .tm_isdst = -1};
    return mktime(&monday) * SECOND;
}

static const char *date_of(struct arena *arena, int64_t instant)
{
    struct tm day;
    localtime_r(&(time_t){instant / SECOND}, &day);
    return arena_printf(arena, "%04d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

static int paper_of(struct db *db, struct arena *arena, int64_t monday, int64_t now, json_t **paper)
{
    int64_t next = monday_of(monday, 1), has_earlier;
    TRY(db_query_int(db, &has_earlier, "SELECT 1 FROM hearsay_chronicle WHERE happened_at < ? LIMIT 1",
                     db_time(monday)));
    TRY(edition_of(db, arena, monday, next, paper));
    json_t *titles = json_object();
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        json_object_set_new(titles, sections[i],
                            json_string(line_for(arena, arena_printf(arena, "paper.title.%s", sections[i]),
                                                 (struct choice){0}, NO_SLOTS)));
    return json_object_update_new(
        *paper, json_pack("{s:s, s:o, s:s, s:b, s:s?, s:s?}", "name",
                          line_for(arena, "paper.name", (struct choice){0}, NO_SLOTS), "titles", titles,
                          "week", date_of(arena, monday), "is_finished", next <= now, "earlier",
                          has_earlier ? date_of(arena, monday_of(monday, -1)) : NULL, "later",
                          next <= now ? date_of(arena, next) : NULL));
}

static bool has_stories(const json_t *paper)
{
    return json_array_size(json_object_get(paper, "stories"));
}

int show_paper(const struct asking *asking, json_t **paper)
{
    enum { FIRST_YEAR = 2000, LAST_YEAR = 2999 };
    if (*asking->argument) {
        struct tm day = {.tm_hour = 12};
        const char *rest = strptime(asking->argument, "%Y-%m-%d", &day);
        int day_given = day.tm_mday;
        int64_t noon = mktime(&day) * SECOND;
        if (!rest || *rest || day.tm_mday != day_given || day.tm_year + 1900 < FIRST_YEAR ||
            day.tm_year + 1900 > LAST_YEAR)
            return errorf(-EINVAL, "a date is written like 2026-01-31, in a year from %d to %d", FIRST_YEAR,
                          LAST_YEAR);
        return paper_of(asking->db, asking->arena, monday_of(noon, 0), asking->now, paper);
    }
    TRY(paper_of(asking->db, asking->arena, monday_of(asking->now, -1), asking->now, paper));
    if (has_stories(*paper))
        return 0;
    json_decref(*paper);
    *paper = NULL;
    return paper_of(asking->db, asking->arena, monday_of(asking->now, 0), asking->now, paper);
}

/* Its first so many sections, as paragraphs. */
static const char *as_text(struct arena *arena, const json_t *paper, size_t section_count)
{
    struct text text = {.arena = arena};
    for (size_t section = 0; section < section_count; section++) {
        size_t i;
        json_t *item;
        json_array_foreach (json_object_get(paper, sections[section]), i, item) {
            const char *heading = member_text(item, "headline");
            if (!heading && !i)
                heading = member_text(json_object_get(paper, "titles"), sections[section]);
            if (heading)
                text_addf(&text, "%s%s", text.length ? "\n\n" : "", heading);
            text_addf(&text, "\n%s", member_text(item, "text"));
        }
    }
    return text_string(&text);
}

static const char *masthead(struct arena *arena, const json_t *paper)
{
    return line_for(arena, "paper.masthead", (struct choice){0},
                    SLOTS({"name", member_text(paper, "name")}, {"date", member_text(paper, "week")}));
}

int print_paper(const struct invocation *call, json_t *paper)
{
    if (call->json) {
        print_json(paper);
        return 0;
    }
    printf("%s\n\n", masthead(call->arena, paper));
    print_quoted(call->arena, has_stories(paper) ? as_text(call->arena, paper, COUNT_OF(sections))
                                                 : "Nothing happened that week.");
    return 0;
}

int deliver_paper(struct batch *batch, int64_t feed_time)
{
    struct arena *arena = batch->arena;
    /* A wipe of the week's last minutes is still being closed. */
    int64_t monday = monday_of(feed_time - HOUR, -1);
    if (value_get(batch, "delivered", 0).number >= monday)
        return 0;
    value_set(batch, "delivered", 0, (struct value){monday});
    AUTO_JSON json_t *paper = NULL;
    struct rows readers = {0};
    TRY(paper_of(batch->db, arena, monday, feed_time, &paper));
    if (!has_stories(paper))
        return 0;
    if (batch->settings->chronicle_mail_paper)
        TRY(db_query(
            batch->db, arena, &readers,
            "SELECT guid, language FROM hearsay_players STRAIGHT_JOIN hearsay_characters c USING (persona) WHERE NOT quiet AND NOT bot"
            " AND (login_at >= ? AND login_at < ? OR logout_at >= ? AND logout_at < ? OR EXISTS (SELECT 1 FROM hearsay_chronicle_cast part"
            " WHERE part.persona = c.persona AND happened_at >= ? AND happened_at < ?)) ORDER BY guid",
            db_time(monday), db_time(monday_of(monday, 1)), db_time(monday), db_time(monday_of(monday, 1)),
            db_time(monday), db_time(monday_of(monday, 1))));
    FOR_EACH (reader, readers) {
        SPEAKING(language_chosen(batch, row_text(reader, 1)));
        AUTO_JSON json_t *own = language_now() == realm_language() ? json_incref(paper) : NULL;
        if (!own)
            TRY(paper_of(batch->db, arena, monday, feed_time, &own));
        batch_mail(batch, 0, (uint32_t)row_uint(reader, 0), masthead(arena, own), as_text(arena, own, 1), 0);
    }
    return webhook_post(batch, arena_printf(arena, "%s\n\n%s", masthead(arena, paper),
                                            as_text(arena, paper, COUNT_OF(sections))));
}
