/* What the manual tells people to run. */
#include "core/file.h"
#include "tests/sidecar/evening.h"
#include "tests/sidecar/talk.h"

TEST(the_page_on_tables_names_every_table_and_its_selects_find_rows)
{
    char *text;
    must(file_read_text(&test_arena, "docs/tables.md", 1 << 20, &text));
    struct rows rows;
    must(db_query(
        db, &test_arena, &rows,
        "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'hearsay%'"));
    FOR_EACH (table, rows)
        ck_assert_msg(strstr(text, format("`%s`", row_text(table, 0))), "%s is missing", row_text(table, 0));

    given_an_evening(1, NOON - DAY, 300);
    run_at(NOON);
    whisper("Grub", "hello");
    int selects = 0;
    const char *rest = strstr(text, "```sql") + strlen("```sql");
    for (const char *end; (end = strchr(rest, ';')); rest = end + 1, selects++) {
        const char *select = arena_copy(&test_arena, rest, (size_t)(end - rest));
        ck_assert_msg(must(db_query(db, &test_arena, &rows, select)) > 0, "no rows: %s", select);
    }
    ck_assert_int_ge(selects, 5);
}
