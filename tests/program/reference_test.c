/* The tables of docs/reference/ that come from the program's own output. Each test fails if its page differs.
 * `make reference` sets WRITE_REFERENCE, with which they write their pages instead. */
#include "core/db/view.h"
#include "core/file.h"
#include "tests/fixtures/dashboard.h"

#define BEGIN "<!-- Written by `make reference`. -->\n"
#define END "<!-- End. -->\n"

static void expect_table(const char *page, const char *table)
{
    char *text;
    const char *path = format("docs/reference/%s.md", page);
    must(file_read_text(&test_arena, path, 1 << 20, &text));
    const char *begin = strstr(text, BEGIN), *end = strstr(text, END);
    ck_assert_msg(begin && end > begin, "%s has lost the comments around its table", path);
    const char *wanted = format("%.*s" BEGIN "\n%s\n%s", (int)(begin - text), text, table, end);
    if (getenv("WRITE_REFERENCE"))
        must(file_write(path, wanted, strlen(wanted), true));
    else
        ck_assert_msg(text_equal(text, wanted), "%s differs from the program: run `make reference`", path);
}

static json_t *list_in(const char *text)
{
    json_t *list = json_loads(text, 0, NULL);
    ck_assert_msg(json_array_size(list), "no list: %s", text);
    return list;
}

/* A string of a JSON object as a table's cell, in which a bar would start the next. */
static const char *cell(const json_t *object, const char *key)
{
    struct text text = {.arena = &test_arena};
    for (const char *c = json_string_value(json_object_get(object, key)); c && *c; c++)
        text_addf(&text, *c == '|' ? "\\%c" : "%c", *c);
    return text_string(&text);
}

TEST(the_settings_are_listed_as_they_are)
{
    needs_handler("bounty");
    const char *table = shell("hearsay settings reference").out;
    expect_in(table, "`feed.batch_size`");
    expect_table("settings", table);
}

TEST(the_commands_are_listed_as_they_are)
{
    needs_handler("bounty");
    AUTO_JSON json_t *commands = list_in(shell("hearsay help --json").out);
    struct text table = {.arena = &test_arena};
    text_add(&table, "| `hearsay` | Does |\n|---|---|\n");
    size_t i;
    json_t *command;
    json_array_foreach (commands, i, command)
        text_addf(&table, "| `%s` | %s |\n", cell(command, "usage"), cell(command, "summary"));
    expect_table("commands", text_string(&table));
}

TEST(the_routes_are_listed_as_they_are)
{
    needs_handler("bounty");
    start_dashboard("");
    AUTO_JSON json_t *routes = list_in(fetch("/api/", 200));
    struct text list = {.arena = &test_arena};
    size_t i;
    json_t *route;
    json_array_foreach (routes, i, route) {
        const char *needs = cell(route, "needs");
        text_addf(&list, "- `%s%s`\n", cell(route, "path"), *needs ? format("?%s=…", needs) : "");
    }
    expect_table("routes", text_string(&list));
}

/* The label of a metric with its values, as in "`state`: done, failed". */
static const char *label_of(const char *scrape, const char *metric)
{
    struct text label = {.arena = &test_arena};
    const char *series = format("\n%s{", metric);
    for (const char *at = scrape; (at = strstr(at, series));) {
        at += strlen(series);
        const char *value = strchr(at, '"') + 1;
        text_add(&label, label.length ? ", " : format("`%.*s`: ", (int)strcspn(at, "="), at));
        text_add_bytes(&label, value, strcspn(value, "\""));
    }
    return text_string(&label);
}

TEST(the_metrics_are_listed_as_they_are)
{
    needs_handler("bounty");
    const char *scrape = full_scrape();
    struct text table = {.arena = &test_arena};
    text_add(&table, "| Metric | Label | Is |\n|---|---|---|\n");
    for (const char *at = scrape; (at = strstr(at, "# HELP "));) {
        at += strlen("# HELP ");
        char *help = arena_copy(&test_arena, at, strcspn(at, "\n"));
        const char *name = strsep(&help, " ");
        text_addf(&table, "| `%s` | %s | %s |\n", name, label_of(scrape, name), help);
    }
    expect_table("metrics", text_string(&table));
}
