#include "knowledge/people/readers.h"

#include "knowledge/language/genders.h"
#include "knowledge/world/locale.h"

#include <stdatomic.h>

/* Whoever is in an event is noted at once, so this is for the others. */
#define GENDERS_REREAD (10 * MINUTE)

static void take_gender(void *context, const struct row *row)
{
    (void)context;
    gender_note(row_text(row, 0), (int)row_int(row, 1));
}

static void prepare(struct db *db, const struct settings *settings, const struct language *language)
{
    static _Atomic int64_t due_at;
    if (language == english())
        return;
    if (clock_monotonic() >= due_at &&
        if_table_exists(
            db_scan(db, take_gender, NULL, "SELECT name, gender FROM characters WHERE name <> ''")) >= 0)
        due_at = clock_monotonic() + GENDERS_REREAD;
    locale_load(settings, language);
}

void readers_prepare(struct db *db, const struct settings *settings)
{
    prepare(db, settings, realm_language());
}

void readers_see(struct arena *arena, const struct event *event)
{
    character_pointers cast = event_cast(arena, event);
    FOR_EACH (who, cast)
        gender_note((*who)->name, (*who)->gender);
}

const struct language *language_chosen(const struct batch *batch, const char *folder)
{
    const struct language *language = language_or_realms(folder);
    prepare(batch->db, batch->settings, language);
    return language;
}

const struct language *language_of_reader(const struct batch *batch, uint64_t persona)
{
    struct rows rows = {0};
    if (db_query(batch->db, batch->arena, &rows, "SELECT language FROM hearsay_players WHERE persona = ?",
                 persona) < 0)
        error_defer("%s", error_message());
    return language_chosen(batch, rows.count ? row_text(rows.items, 0) : NULL);
}
