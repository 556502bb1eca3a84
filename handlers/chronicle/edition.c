#include "handlers/chronicle/edition.h"

#include "handlers/chronicle/entry.h"
#include "knowledge/language/glossary.h"

#include <time.h>

enum { STORIES = 3, MOST_ITEMS = 5, MOST_ENTRIES = 8000, MOST_BANDS = 100, MOST_NAMED = 6 };

struct desk {
    struct db *db;
    struct arena *arena;
    int64_t from, until;
    entry_list week; /* oldest first */
};

static const char *worded(const struct desk *desk, const struct entry *entry, const char *topic,
                          const struct slot *more)
{
    const struct fact *fact = &entry->fact;
    return line_for(desk->arena, topic, (struct choice){entry->mark, (uint64_t)(desk->from / DAY / 7)},
                    slots_joined(desk->arena, more,
                                 SLOTS({"doer", fact->story.doer.name}, {"object", fact->object.name},
                                       {"place", fact->story.place})));
}

static json_t *add_item(struct arena *arena, json_t *section, const struct entry *entry, const char *text)
{
    json_t *item = entry_json(arena, entry);
    json_object_set_new(item, "text", json_string(text));
    json_array_append_new(section, item);
    return item;
}

/* "A, B and C". */
static const char *series(struct arena *arena, string_list names)
{
    struct text all = {.arena = arena};
    for (size_t i = 0; i + 1 < names.count; i++)
        text_addf(&all, "%s%s", i ? ", " : "", names.items[i]);
    return names.count < 2 ? names.items[0]
                           : line_for(arena, "paper.series", (struct choice){0},
                                      SLOTS({"most", all.bytes}, {"last", LIST_LAST(names)}));
}

static void add_names(json_t *item, string_list names)
{
    FOR_EACH (name, names)
        json_array_append_new(json_object_get(item, "names"), json_string(*name));
}

static bool is_named_in(const char *name, const struct entry *entry)
{
    return text_equal(name, entry->fact.story.doer.name) || text_equal(name, entry->fact.object.name);
}

/* Whichever of them won. */
static bool are_same_two(const struct entry *a, const struct entry *b)
{
    return is_named_in(a->fact.story.doer.name, b) && is_named_in(a->fact.object.name, b);
}

/* An earlier meeting of the same two. */
static bool is_background(const struct entry *earlier, const struct entry *entry)
{
    return earlier->fact.at < entry->fact.at - 5 * SECOND && earlier->fact.kind != entry->fact.kind &&
           earlier->fact.object.name && earlier->fact.story.doer.name && are_same_two(earlier, entry);
}

/* The tables are turned: the one who lost does away with the one who won. */
static bool is_sequel(const struct entry *later, const struct entry *entry)
{
    return later->fact.at > entry->fact.at && entry->fact.story.doer.name &&
           IS_ONE_OF(later->fact.kind->name, "kill", "bounty", "pvp", "promotion", "ambush_won") &&
           text_equal(later->fact.story.doer.name, entry->fact.object.name) &&
           text_equal(later->fact.object.name, entry->fact.story.doer.name);
}

/* A town's fall is part of the story of its avenging. */
static bool is_avenged_by(const struct entry *entry, const struct entry *other)
{
    return fact_is(&entry->fact, "raid_fell") && fact_is(&other->fact, "raid_avenged") &&
           is_named_in(entry->fact.object.name, other);
}

/* A second story of one kind, or of the same two, has to be much the better. */
static int worth_of(const struct entry *entry, const struct entry *const *told, size_t told_count)
{
    enum { A_FIRST = 4, FOR_HUMANS = 4, SAME_KIND = 5, TOP_RUNG = 5 };
    int worth = entry->fact.kind->importance + (entry->first_of ? A_FIRST : 0) +
                (entry->fact.concern == OF_HUMANS ? FOR_HUMANS : 0) + SAME_KIND * STORIES;
    if (fact_is(&entry->fact, "promotion"))
        worth += (int)MIN(entry->fact.story.number, TOP_RUNG) - TOP_RUNG;
    for (size_t i = 0; i < told_count; i++) {
        if (are_same_two(entry, told[i]) || is_avenged_by(entry, told[i]))
            return 0;
        worth -= entry->fact.kind == told[i]->fact.kind ? SAME_KIND : 0;
    }
    return fact_is(&entry->fact, "cleared") || fact_is(&entry->fact, "raid_feared") ? 0 : worth;
}

static const char *weekday_of(struct arena *arena, int64_t at)
{
    static const char *const days[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};
    struct tm day;
    localtime_r(&(time_t){at / SECOND}, &day);
    return line_word(arena, days[day.tm_wday]);
}

static int tell_story(const struct desk *desk, const struct entry *entry, json_t *stories)
{
    struct arena *arena = desk->arena;
    struct text text = {.arena = arena};
    string_list cast, others = {0};
    TRY(entry_cast(desk->db, arena, entry, &cast));
    FOR_EACH (name, cast)
        if (!text_equal(*name, entry->fact.story.doer.name) && !text_equal(*name, entry->fact.object.name) &&
            others.count < MOST_NAMED)
            LIST_ADD(arena, others, *name);
    const char *words = entry_words(arena, entry);
    const struct entry *background = NULL;
    /* No two of an issue's stories open alike. */
    text_add(&text,
             line_for(arena, "paper.story", (struct choice){(uint64_t)desk->from, json_array_size(stories)},
                      SLOTS({"story", words}, {"day", weekday_of(arena, entry->fact.at)})));
    if (fact_is(&entry->fact, "wipe") && entry->fact.story.doer.name &&
        !strstr(words, local_name(entry->fact.story.doer.name)))
        text_addf(&text, " %s", worded(desk, entry, "paper.culprit", NULL));
    FOR_EACH (earlier, desk->week)
        background = is_background(earlier, entry) ? earlier : background;
    if (background)
        text_addf(&text, " %s",
                  worded(desk, entry, "paper.background", SLOTS({"story", entry_words(arena, background)})));
    if (others.count)
        text_addf(&text, " %s",
                  worded(desk, entry, "paper.company", SLOTS({"names", series(arena, others)})));
    FOR_EACH (later, desk->week) {
        if (is_sequel(later, entry)) {
            text_addf(&text, " %s",
                      worded(desk, entry, "paper.sequel", SLOTS({"story", entry_words(arena, later)})));
            break;
        }
    }
    const char *topic = arena_printf(arena, "paper.headline.%s", entry->fact.kind->name);
    json_t *item = add_item(arena, stories, entry, text.bytes);
    add_names(item, others);
    return json_object_set_new(
        item, "headline",
        json_string(worded(desk, entry, topic_named(topic) ? topic : "paper.headline",
                           SLOTS({"name", entry->fact.story.doer.name ? entry->fact.story.doer.name
                                                                      : entry->fact.object.name}))));
}

static int add_stories(const struct desk *desk, json_t *stories)
{
    const struct entry *told[STORIES] = {0};
    for (size_t count = 0; count < STORIES; count++) {
        int best = 0;
        FOR_EACH (entry, desk->week) {
            int worth = worth_of(entry, told, count);
            told[count] = worth >= best ? entry : told[count];
            best = MAX(best, worth);
        }
        if (!best)
            break;
        TRY(tell_story(desk, told[count], stories));
    }
    return 0;
}

static bool is_death_of_human(const struct entry *entry)
{
    return entry->is_object_human &&
           IS_ONE_OF(entry->fact.kind->name, "slain", "pvp", "promotion", "ambush_lost");
}

/* One for each human, however often they died. */
static void add_obituaries(const struct desk *desk, json_t *obituaries)
{
    id_list mourned = {0};
    for (const struct entry *last = desk->week.items + desk->week.count; last-- != desk->week.items;) {
        if (!is_death_of_human(last) || ids_have(mourned, last->fact.object.persona))
            continue;
        int64_t deaths = 0, counted_at = NEVER;
        FOR_EACH (entry, desk->week) {
            bool is_theirs =
                entry->fact.object.persona == last->fact.object.persona && is_death_of_human(entry);
            /* An ambush that is lost is also a kill, and is dated when it was heard of. */
            deaths += is_theirs && entry->fact.at != counted_at && !fact_is(&entry->fact, "ambush_lost");
            counted_at = is_theirs ? entry->fact.at : counted_at;
        }
        LIST_ADD(desk->arena, mourned, last->fact.object.persona);
        add_item(desk->arena, obituaries, last,
                 worded(desk, last, deaths > 1 ? "paper.obituary.again" : "paper.obituary",
                        SLOTS({"deaths", arena_printf(desk->arena, "%" PRId64, deaths)},
                              {"story", entry_words(desk->arena, last)})));
    }
}

static int by_heat(const void *left, const void *right)
{
    const struct fact *a = &((const struct entry *)left)->fact, *b = &((const struct entry *)right)->fact;
    return a->concern != b->concern             ? COMPARE(b->concern, a->concern)
           : a->story.number != b->story.number ? COMPARE(b->story.number, a->story.number)
                                                : COMPARE(b->at, a->at);
}

/* The week's entries of that kind whose number is at least so much, each pair's once. */
static void add_column(const struct desk *desk, const char *kind, int64_t least, json_t *column)
{
    entry_list found = {0}, printed = {0};
    FOR_EACH (entry, desk->week)
        if (fact_is(&entry->fact, kind) && entry->fact.story.number >= least)
            LIST_ADD(desk->arena, found, *entry);
    LIST_SORT(found, by_heat);
    FOR_EACH (entry, found) {
        bool is_new = printed.count < MOST_ITEMS;
        FOR_EACH (earlier, printed)
            is_new &= !are_same_two(earlier, entry);
        if (!is_new)
            continue;
        LIST_ADD(desk->arena, printed, *entry);
        add_item(desk->arena, column, entry, entry_words(desk->arena, entry));
    }
}

/* The one whose least busy founder had a part in the most of the week's entries. */
static int add_band(const struct desk *desk, json_t *column)
{
    struct sql source = sql_new(desk->db, desk->arena), rest = sql_new(desk->db, desk->arena);
    entry_list bands;
    struct rows best;
    TRY(db_query(
        desk->db, desk->arena, &best,
        "SELECT band.happened_at, band.mark, MIN(COALESCE(times, 0)) AS least FROM"
        " (SELECT happened_at, mark FROM hearsay_chronicle FORCE INDEX (by_first) WHERE first_of LIKE 'band %' AND happened_at < ?"
        " ORDER BY happened_at DESC LIMIT ?) AS band"
        " STRAIGHT_JOIN hearsay_chronicle_cast founder ON founder.happened_at = band.happened_at AND founder.mark = band.mark"
        " LEFT JOIN (SELECT persona, COUNT(*) AS times FROM hearsay_chronicle_cast FORCE INDEX (by_entry) WHERE happened_at >= ? AND happened_at < ?"
        " GROUP BY persona) AS parts ON parts.persona = founder.persona"
        " GROUP BY band.happened_at, band.mark HAVING least > 0 ORDER BY least DESC, 1 DESC, 2 LIMIT 1",
        db_time(desk->until), (int)MOST_BANDS, db_time(desk->from), db_time(desk->until)));
    if (!best.count)
        return 0;
    sql_add(&source, "hearsay_chronicle e");
    sql_add(&rest, "WHERE happened_at = ? AND mark = ?", db_time(row_time(best.items, 0)),
            row_uint(best.items, 1));
    TRY(entries_load(desk->db, desk->arena, source, rest, &bands));
    FOR_EACH (band, bands) {
        string_list founders;
        TRY(entry_cast(desk->db, desk->arena, band, &founders));
        if (founders.count)
            add_names(
                add_item(desk->arena, column, band,
                         worded(desk, band, "paper.band", SLOTS({"names", series(desk->arena, founders)}))),
                founders);
    }
    return 0;
}

static int by_time(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->fact.at != b->fact.at ? COMPARE(a->fact.at, b->fact.at) : COMPARE(a->mark, b->mark);
}

int edition_of(struct db *db, struct arena *arena, int64_t from, int64_t until, json_t **edition)
{
    struct desk desk = {db, arena, from, until};
    struct sql source = sql_new(db, arena), rest = sql_new(db, arena);
    sql_add(&source, "hearsay_chronicle e");
    sql_add(
        &rest,
        "WHERE happened_at >= ? AND happened_at < ? ORDER BY concern DESC, happened_at DESC, mark LIMIT ?",
        db_time(from), db_time(until), (int)MOST_ENTRIES);
    TRY(entries_load(db, arena, source, rest, &desk.week));
    LIST_SORT(desk.week, by_time);
    AUTO_JSON json_t *parts =
        json_pack("{s:[], s:[], s:[], s:[], s:[]}", "stories", "obituaries", "feuds", "band", "corrections");
    if (desk.week.count) {
        TRY(add_stories(&desk, json_object_get(parts, "stories")));
        add_obituaries(&desk, json_object_get(parts, "obituaries"));
        add_column(&desk, "promotion", 2, json_object_get(parts, "feuds"));
        TRY(add_band(&desk, json_object_get(parts, "band")));
        add_column(&desk, "cleared", 0, json_object_get(parts, "corrections"));
    }
    *edition = json_incref(parts);
    return 0;
}
