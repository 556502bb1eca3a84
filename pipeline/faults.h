/* hearsay_faults: which handlers are failing, in what, and why. `status` and `doctor` read it. */
#pragma once

#include "pipeline/handler.h"

/* The part of a handler that takes events. Its other parts are its jobs and look-ups by name, and "offers".
 */
#define EVENTS_PART "events"
/* Those of a Lua handler. Nothing waits for it, and the fault stands until a reload. */
#define SCRIPT_PART "script"
#define LOADING_PART "loading"

/* Whether the failure is the handler's own, and not that of the database or of one event. */
bool is_own_fault(const struct handler *handler, int outcome);

/* Logs the error, unless that is on record already, and records it. */
MUST_CHECK int fault_record(struct db *db, const char *handler, const char *part, const char *error,
                            int64_t now);
MUST_CHECK int fault_clear(struct db *db, const char *handler, const char *part);

/* For a host that has called into a handler, and goes on without it. Returns 1 if the call succeeded, 0 if it
 * failed by its own fault, which is recorded, and else the error. */
MUST_CHECK int fault_contain(const struct batch *batch, const struct handler *handler, const char *part,
                             int outcome);

/* {handler, part, error, since, waiting} for each fault of a handler that is on. */
MUST_CHECK int faults_list(struct db *db, const struct settings *settings, json_t **faults);

/* For a leader that has just read its settings. */
MUST_CHECK int faults_start_afresh(struct db *db, const struct settings *settings, int64_t now);

/* Drops those of jobs, look-ups and offers that last happened before then. */
MUST_CHECK int faults_expire(struct db *db, int64_t before);

/* One item of faults_list. */
const char *fault_words(struct arena *arena, const json_t *fault);
