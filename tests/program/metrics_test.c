/* /metrics, and the board and the alerts that name them. */
#include "core/db/view.h"
#include "core/file.h"
#include "tests/fixtures/dashboard.h"

static void expect_promtool(const char *arguments)
{
    struct outcome outcome = shell(format("tools/promtool.sh %s", arguments));
    ck_assert_msg(outcome.status == 0, "promtool %s: %s%s", arguments, outcome.out, outcome.err);
}

static const char *text_of(const char *path)
{
    char *text;
    must(file_read_text(&test_arena, path, 1 << 20, &text));
    return text;
}

TEST(the_metrics_are_right_and_promtool_finds_no_fault)
{
    const char *scrape = full_scrape();
    const char *const lines[] = {"hearsay_database_up 1",
                                 "hearsay_leading 1",
                                 "hearsay_events_handled_total{state=\"done\"} 1",
                                 "hearsay_events{state=\"failed\"} 1",
                                 "hearsay_grudges 1",
                                 "hearsay_humans_online 2",
                                 "hearsay_write_cap_rows 900",
                                 "hearsay_script_up 1",
                                 "hearsay_script_events_total{fate=\"written\"} 41",
                                 "hearsay_script_errors_total 3",
                                 "hearsay_model_up 1",
                                 "hearsay_redis_up 1",
                                 "hearsay_pool_workers 1",
                                 "hearsay_world_tick_seconds 0.075"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        expect_in(scrape, format("\n%s\n", lines[i]));
    expect_promtool(format("check metrics <%s", file_with("scrape", scrape, strlen(scrape))));
}

TEST(what_is_not_in_use_has_no_metric)
{
    start_dashboard("");
    const char *scrape = fetch("/metrics", 200);
    expect_in(scrape, "\nhearsay_script_up 0\n");
    ck_assert(!strstr(scrape, "hearsay_redis") && !strstr(scrape, "hearsay_model") &&
              !strstr(scrape, "hearsay_pool"));
}

/* Also the label and value that follow it, if any. Returns how many it has checked. */
static int expect_names_in(const char *text, const char *scrape)
{
    int count = 0;
    const char *const prefixes[] = {"hearsay_", "process_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (const char *at = text; (at = strstr(at, prefixes[i])); at++, count++) {
            int length = (int)strspn(at, "abcdefghijklmnopqrstuvwxyz_");
            expect_in(scrape, format("# TYPE %.*s ", length, at));
            if (strncmp(at + length, "{state=", strlen("{state=")) == 0)
                expect_in(scrape, format("\n%.*s}", (int)strcspn(at, ",}"), at));
        }
    }
    return count;
}

TEST(each_metric_that_the_board_and_the_alerts_name_exists)
{
    needs_handler("bounty");
    const char *scrape = full_scrape();
    AUTO_JSON json_t *board = json_loads(text_of("monitoring/grafana.json"), JSON_REJECT_DUPLICATES, NULL);
    struct text rules = {.arena = &test_arena};
    text_add(&rules, "groups:\n- name: board\n  rules:\n");
    size_t i, k;
    json_t *panel, *target;
    json_array_foreach (json_object_get(board, "panels"), i, panel)
        json_array_foreach (json_object_get(panel, "targets"), k, target)
            text_addf(&rules, "  - record: query:%zu:%zu\n    expr: %s\n", i, k,
                      json_string_value(json_object_get(target, "expr")));
    ck_assert_int_gt(expect_names_in(text_string(&rules), scrape), 20);
    ck_assert_int_gt(expect_names_in(json_text(&test_arena, json_at(board, "templating")), scrape), 0);
    ck_assert_int_gt(expect_names_in(text_of("monitoring/alerts.yml"), scrape), 10);
    const char *path = file_with("board.yml", rules.bytes, rules.length);
    ck_assert_int_eq(shell(format("sed -i 's/$__rate_interval/1m/' %s", path)).status, 0);
    expect_promtool(format("check rules %s", path));
}

TEST(each_alert_fires_when_it_should)
{
    expect_promtool("check rules monitoring/alerts.yml");
    expect_promtool("test rules tests/monitoring/alerts_test.yml");
    ck_assert_str_eq(shell("grep -c ' alert: ' monitoring/alerts.yml").out,
                     shell("grep -c exp_alerts: tests/monitoring/alerts_test.yml").out);
}
