/* A test gets a migrated, empty database, default settings and a clock that stands at NOON.
 * Each runs in a process of its own. CK_RUN_CASE=name picks a test, CK_RUN_SUITE=bounty a file's. */
#pragma once

#include "sidecar/feed/feed.h"
#include "tests/support/support.h"

#include <check.h>

#define NOON (INT64_C(21915) * DAY + 12 * HOUR) /* 2030-01-01 12:00 UTC */
#define TEST_DATABASE "r2_chars"

/* `db` is root's. The feed, the settings and `hearsay` in a shell have the user of least privilege. */
extern struct db *db;
extern struct settings settings;
extern struct feed feed;

void register_test(const char *file, const TTest *test, int cases);

/* A test that runs once for each `_i` below `cases`. */
#define TEST_EACH(name, cases)                                     \
    static const TTest *name;                                      \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(__FILE__, name, (int)(cases));               \
    }                                                              \
    START_TEST(name)
#define TEST(name) TEST_EACH(name, 1)

void start_fixture(void);
void end_fixture(void);
void empty_tables(void);

/* For this process only: `hearsay` in a shell goes by the real clock. */
void set_clock(int64_t instant);
void use_real_clock(void);
void set_setting(const char *name, const char *value);

/* For this process and for `hearsay`. Call it again after adding a table that `city restore` writes. */
void use_world_database(const char *database);

/* Ids count from 1. */
uint64_t given(int64_t at, const char *kind, const char *payload);
#define HERE place_json(0, 0, 0, 0)

void drain_feed(void);
void run_jobs(void);

/* Drains the feed and runs the jobs at this time. */
void run_at(int64_t instant);

/* A file in the scratch folder. */
const char *file_with(const char *name, const char *bytes, size_t length);

/* A folder for text.folder that holds just this file, such as "lines/mine.txt". */
const char *text_folder_with(const char *name, const char *text);

/* The output of `hearsay --json ARGUMENTS`, which must succeed, cut down to the keys that are listed
 * with commas: objects on lines, values between |. */
const char *listed(const char *arguments, const char *keys);
const char *members_of(const char *json_text, const char *keys);

#define expect_sql(expected, ...) ck_assert_str_eq(query_text(db, __VA_ARGS__), expected)
#define expect_in(text, part) expect_in_at(text, part, __FILE__, __LINE__)
#define expect_not_in(text, part) ck_assert_msg(!strstr(text, part), "'%s' is in: %s", part, text)
void expect_in_at(const char *text, const char *part, const char *file, int line);

/* Polls until the condition holds. Only the test's own time limit ends it otherwise. */
#define WAIT_UNTIL(condition) \
    while (!(condition))      \
    pause_briefly()
#define wait_for_sql(expected, ...) WAIT_UNTIL(text_equal(query_text(db, __VA_ARGS__), expected))
#define wait_for_log(process, words) WAIT_UNTIL(strstr(process_errors_so_far(process), words))
void pause_briefly(void);

/* With SIGTERM, on which it must exit with status 0. */
void stop_sidecar(struct process sidecar);
