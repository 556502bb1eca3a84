/* The manual's links, and what it tells people to run. */
#include "tests/fixtures/evening.h"
#include "tests/fixtures/talk.h"

#include <ctype.h>
#include <glob.h>
#include <unistd.h>

static char *text_of(const char *path)
{
    return arena_strdup(&test_arena, shell(format("cat %s", path)).out);
}

/* An anchor is its heading in lower case, with hyphens for spaces and no other punctuation. */
static bool has_anchor(const char *page, const char *wanted)
{
    char *rest = text_of(page);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        struct text anchor = {.arena = &test_arena};
        for (const char *c = line + strspn(line, "# "); *line == '#' && *c; c++)
            if (isalnum((unsigned char)*c) || strchr(" -_", *c))
                text_addf(&anchor, "%c", *c == ' ' ? '-' : tolower((unsigned char)*c));
        if (text_equal(text_string(&anchor), wanted))
            return true;
    }
    return false;
}

static void follow_links(const char *page)
{
    int folder_length = strchr(page, '/') ? (int)strlen("docs/") : 0;
    for (const char *link = text_of(page); (link = strstr(link, "]("));) {
        link += strlen("](");
        char *anchor = arena_copy(&test_arena, link, strcspn(link, ")"));
        const char *file = strsep(&anchor, "#");
        if (strstr(file, "://"))
            continue;
        const char *target = *file ? format("%.*s%s", folder_length, page, file) : page;
        ck_assert_msg(access(target, F_OK) == 0, "%s: there is no %s", page, target);
        ck_assert_msg(!anchor || has_anchor(target, anchor), "%s: %s has no #%s", page, target, anchor);
    }
}

TEST(the_readme_lists_every_page_and_every_link_leads_somewhere)
{
    const char *readme = text_of("README.md");
    follow_links("README.md");
    glob_t pages;
    ck_assert_int_eq(glob("{CHANGELOG,CONTRIBUTING,docs/*}.md", GLOB_BRACE, NULL, &pages), 0);
    for (char **page = pages.gl_pathv; *page; page++) {
        ck_assert_msg(strstr(readme, format("](%s)", *page)), "README.md does not list %s", *page);
        follow_links(*page);
    }
    globfree(&pages);
}

TEST(the_page_on_tables_names_every_table_and_its_selects_find_rows)
{
    const char *text = text_of("docs/tables.md");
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
