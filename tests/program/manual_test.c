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
    int folder_length = strchr(page, '/') ? (int)(strrchr(page, '/') + 1 - page) : 0;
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

static glob_t files_like(const char *pattern)
{
    glob_t files;
    ck_assert_int_eq(glob(pattern, GLOB_BRACE, NULL, &files), 0);
    return files;
}

TEST(every_link_leads_somewhere)
{
    glob_t pages = files_like("{.,docs,docs/reference,handlers/*}/*.md");
    for (char **page = pages.gl_pathv; *page; page++)
        follow_links(*page);
    globfree(&pages);
}

TEST_EACH(every_page_is_in_its_list_of_contents, 2)
{
    const char *folder = _i ? "docs/reference/" : "", *contents = format("%sREADME.md", folder);
    glob_t pages = files_like(_i ? "docs/reference/*.md" : "{.,docs}/*.md");
    for (char **page = pages.gl_pathv; *page; page++) {
        const char *name = *page + strspn(*page, "./") + strlen(folder);
        if (!text_equal(name, "README.md"))
            ck_assert_msg(strstr(text_of(contents), format("](%s)", name)), "%s lacks %s", contents, name);
    }
    globfree(&pages);
}

TEST(the_reference_names_every_table)
{
    const char *text = text_of("docs/reference/tables.md");
    struct rows rows;
    must(db_query(
        db, &test_arena, &rows,
        "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'hearsay%'"));
    FOR_EACH (table, rows)
        ck_assert_msg(strstr(text, format("`%s`", row_text(table, 0))), "%s is missing", row_text(table, 0));
}

TEST(the_manuals_selects_find_rows)
{
    needs_handler("bounty");
    struct rows rows;
    given_an_evening(1, NOON - DAY, 300);
    run_at(NOON);
    whisper("Grub", "hello");
    int selects = 0;
    const char *rest = strstr(text_of("docs/operating.md"), "```sql") + strlen("```sql");
    for (const char *end; (end = strchr(rest, ';')) && end < strstr(rest, "```"); rest = end + 1, selects++) {
        const char *select = arena_copy(&test_arena, rest, (size_t)(end - rest));
        ck_assert_msg(must(db_query(db, &test_arena, &rows, select)) > 0, "no rows: %s", select);
    }
    ck_assert_int_ge(selects, 5);
}
