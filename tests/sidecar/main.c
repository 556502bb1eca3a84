#include "core/schema.h"
#include "tests/sidecar/fixture.h"

enum { TIME_LIMIT_SECONDS = 120 }; /* only there to end a test that hangs */

static SRunner *runner;

/* One suite a file, one case a test. */
void register_test(const char *file, const TTest *test, int cases)
{
    static const char *current_file;
    static Suite *suite;
    if (!text_equal(file, current_file)) {
        const char *name = strrchr(file, '/') + 1;
        suite = suite_create(arena_copy(&test_arena, name, strlen(name) - strlen("_test.c")));
        current_file = file;
        if (!runner)
            runner = srunner_create(NULL);
        srunner_add_suite(runner, suite);
    }
    TCase *tcase = tcase_create(test->name);
    tcase_set_timeout(tcase, TIME_LIMIT_SECONDS);
    tcase_add_checked_fixture(tcase, start_fixture, end_fixture);
    tcase_add_loop_test(tcase, test, 0, cases);
    suite_add_tcase(suite, tcase);
}

int main(void)
{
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
