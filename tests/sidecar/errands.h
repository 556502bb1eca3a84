/* Errands for the tests of the model client and the scheduler. */
#pragma once

#include "sidecar/dialogue/model/scheduler.h"
#include "tests/sidecar/fixture.h"

/* With the settings as they are now, and a struct hot of its own. All are closed when the test ends. */
struct scheduler *open_scheduler(void);
void close_scheduler(struct scheduler *scheduler);

/* Each has a deadline that no test reaches. */
struct errand *chat_errand(uint64_t player, const char *user);
struct errand *embed_errand(uint64_t player, const char *first, const char *second);
struct errand *warm_errand(void);

struct errand *submit(struct scheduler *scheduler, struct errand *errand);
bool has_ended(const struct errand *errand);

/* Gives every open scheduler a short turn. */
void run_schedulers(void);
#define RUN_UNTIL(condition) \
    while (!(condition))     \
    run_schedulers()

/* Submits it, and waits for its end. */
struct errand *run_errand(struct scheduler *scheduler, struct errand *errand);

#define expect_end(errand, end) expect_end_at(errand, end, __FILE__, __LINE__)
void expect_end_at(const struct errand *errand, enum errand_end end, const char *file, int line);

/* What this process has logged since it called keep_log, which the log no longer shows. */
void keep_log(void);
const char *kept_log(void);
int times_in(const char *text, const char *part);
