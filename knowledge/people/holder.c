#include "knowledge/people/holder.h"

#include "core/clock.h"
#include "knowledge/people/characters.h"

int listings_load(struct db *db, struct arena *arena, const id_list *guids, listing_list *listings)
{
    int has_account = db_has_column(db, "characters", "account");
    int has_date = db_has_column(db, "characters", "creation_date");
    TRY(MIN(has_account, has_date));
    /* A deleted character that can still be restored has an empty name. */
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT guid, name, race, class, level, TRUE, online, ?, FLOOR(UNIX_TIMESTAMP(?)) FROM characters"
        " WHERE name <> '' AND race < 100 AND class < 100 AND (? OR guid IN (?)) ORDER BY guid",
        has_account ? db_name("account") : db_text(NULL), has_date ? db_name("creation_date") : db_text(NULL),
        guids == NULL, guids ? *guids : (id_list){0}));
    *listings = (listing_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *listings,
                 (struct listing){character_from_row(row),
                                  {(uint32_t)row_uint(row, 7), row_int(row, 8)},
                                  row_int(row, 6)});
    return 0;
}

static bool differ(int64_t one, int64_t other)
{
    return one && other && one != other;
}

/* A dump that is loaded under another time zone moves everyone's date. */
static bool may_be_a_time_zone(int64_t seconds)
{
    return llabs(seconds) * SECOND <= 26 * HOUR && seconds * SECOND % (15 * MINUTE) == 0;
}

bool papers_differ(struct papers one, struct papers other)
{
    if (one.born && other.born)
        return !may_be_a_time_zone(one.born - other.born);
    return differ(one.account, other.account);
}

/* Each of these happens to one character now and then, but hardly two at once. A faction change comes with a
 * new name, and playerbots sets its bots' levels back. */
static int count_signs(const struct appearance *known, const struct appearance *seen)
{
    bool is_human = !known->who.bot;
    bool new_name = !text_equal(known->who.name, seen->who.name),
         new_race = known->who.race != seen->who.race;
    bool is_younger = known->papers.born ? differ(known->papers.born, seen->papers.born)
                                         : seen->papers.born * SECOND > known->at;
    return (is_human ? new_name || new_race : new_name + new_race) + is_younger +
           differ(known->papers.account, seen->papers.account) +
           (is_human && seen->who.level < known->who.level);
}

/* The date is only to the second, so it proves nothing of a character that was made a moment before. */
static bool was_there_before(const struct appearance *known, const struct appearance *seen)
{
    int64_t born = seen->papers.born;
    return born && !differ(known->papers.born, born) && born * SECOND < known->at - MINUTE;
}

bool is_someone_else(const struct appearance *known, const struct appearance *seen)
{
    bool starts_over = !known->who.bot && seen->who.level == 1 && known->who.level > 1;
    if (known->who.class_id != seen->who.class_id || papers_differ(known->papers, seen->papers))
        return true;
    if (was_there_before(known, seen) && !starts_over)
        return false;
    if (count_signs(known, seen) > 1)
        return true;
    if (known->papers.born && seen->papers.born)
        return false;
    if (known->who.race == seen->who.race)
        return seen->is_login && starts_over;
    bool has_same_account = known->papers.account && seen->papers.account;
    return known->who.bot || !(has_same_account || text_equal(known->who.name, seen->who.name));
}
