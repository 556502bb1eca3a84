/* Model calls for the tests of the model client and the scheduler. */
#pragma once

#include "sidecar/talk/model/scheduler.h"
#include "tests/fixtures/fixture.h"

/* With the settings as they are now, and a struct expiring of its own. All are closed when the test ends. */
struct scheduler *open_scheduler(void);
void close_scheduler(struct scheduler *scheduler);

/* Each has a deadline that no test reaches. */
struct model_call *chat_call(uint64_t player, const char *user);
struct model_call *embed_call(uint64_t player, const char *first, const char *second);
struct model_call *warm_call(void);

struct model_call *submit(struct scheduler *scheduler, struct model_call *model_call);
bool has_ended(const struct model_call *model_call);

/* Gives every open scheduler a short turn. */
void run_schedulers(void);
#define RUN_UNTIL(condition) \
    while (!(condition))     \
    run_schedulers()

/* Submits it, and waits for its end. */
struct model_call *run_call(struct scheduler *scheduler, struct model_call *model_call);

#define expect_end(model_call, end) expect_end_at(model_call, end, __FILE__, __LINE__)
void expect_end_at(const struct model_call *model_call, enum model_call_end end, const char *file, int line);

/* What this process has logged since it called keep_log, which the log no longer shows. */
void keep_log(void);
const char *kept_log(void);
int times_in(const char *text, const char *part);
