#include "core/schema.h"
#include "tests/sidecar/fixture.h"

enum { TIME_LIMIT_SECONDS = 120 }; /* only there to end a test that hangs */

struct named_suite {
    const char *name;
    Suite *suite;
};

static LIST_OF(struct named_suite) suites;

/* One suite a file, one case a test. */
void register_test(const char *file, const TTest *test, int cases)
{
    static const char *current_file;
    static Suite *suite;
    if (!text_equal(file, current_file)) {
        const char *base = strrchr(file, '/') + 1;
        const char *name = arena_copy(&test_arena, base, strlen(base) - strlen("_test.c"));
        suite = suite_create(name);
        current_file = file;
        LIST_ADD(&test_arena, suites, (struct named_suite){name, suite});
    }
    TCase *tcase = tcase_create(test->name);
    tcase_set_timeout(tcase, TIME_LIMIT_SECONDS);
    tcase_add_checked_fixture(tcase, start_fixture, end_fixture);
    tcase_add_loop_test(tcase, test, 0, cases);
    suite_add_tcase(suite, tcase);
}

/* `check SUITE...` runs those, and `check --except SUITE...` the others. */
static SRunner *runner_for(int count, char **words)
{
    bool are_left_out = count == 0 || text_equal(words[0], "--except");
    int known = are_left_out && count;
    SRunner *runner = srunner_create(NULL);
    FOR_EACH (item, suites) {
        bool is_named = false;
        for (int i = 0; i < count; i++)
            is_named |= text_equal(words[i], item->name);
        known += is_named;
        if (is_named != are_left_out)
            srunner_add_suite(runner, item->suite);
    }
    if (known != count)
        give_up("one of those is no suite's name");
    return runner;
}

int main(int argc, char **argv)
{
    SRunner *runner = runner_for(argc - 1, argv + 1);
    isolate_from_real_settings();
    db = fresh_database(TEST_DATABASE);
    run_sql_file(TEST_DATABASE, "tests/realm/characters.sql");
    db_close(&db);
    grant_least_privilege(TEST_DATABASE, NULL);
    db = open_as_sidecar(TEST_DATABASE);
    must(schema_migrate(db, schema_latest()));
    db_close(&db);

    check_set_max_msg_size(1 << 20);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? 0 : 1;
}
