/* The coordinator: who is leased, on which worker, doing what. It has no socket, database or clock. Its
 * driver tells it the news, calls coordinator_step, commits the changes, and only then lets its messages out.
 * After a commit has failed it is of no more use: the next one starts from what is stored. */
#pragma once

#include "core/ids.h"
#include "pipeline/settings/settings.h"
#include "pool/common/records.h"

#include <jansson.h>

struct coordinator;

struct coordinator_ports {
    void (*send)(void *context, uint64_t connection, const pb_to_worker *message);
    void (*hang_up)(void *context, uint64_t connection, Communication__ErrorCode code,
                    const char *description);

    /* Liveness that outlasts this coordinator, for a lease's time after each note. Without Redis there is
     * none, and `is_alive` says no. */
    void (*note_alive)(void *context, const char *identity, uint64_t session);
    bool (*is_alive)(void *context, const char *identity, uint64_t session);
    void *context;
};

MUST_CHECK int coordinator_check_settings(const struct settings *settings);

/* The settings must have passed that check. */
struct coordinator *coordinator_new(const struct settings *settings, struct coordinator_ports ports,
                                    uint64_t last_epoch, uint64_t last_order, int64_t now);
void coordinator_free(struct coordinator **freed);

/* News from the store. At a takeover the matches come first, and then their live leases. */
bool coordinator_knows_match(const struct coordinator *coordinator, uint64_t match);
void coordinator_add_match(struct coordinator *coordinator, const struct match_record *record,
                           const pb_plan *plan);
void coordinator_adopt_lease(struct coordinator *coordinator, const struct lease_record *record);
void coordinator_stop_match(struct coordinator *coordinator, uint64_t id);

/* News from the game. */
bool coordinator_wants_bot_report(const struct coordinator *coordinator, uint32_t guid, const char *server,
                                  uint64_t serial);
void coordinator_take_bot_report(struct coordinator *coordinator, uint32_t guid,
                                 const struct bot_report *report);
id_list coordinator_unanswered_orders(const struct coordinator *coordinator, struct arena *arena);
void coordinator_take_ack(struct coordinator *coordinator, uint64_t id, const char *outcome,
                          uint64_t version);
void coordinator_take_pulse(struct coordinator *coordinator, int64_t tick_ms, int64_t now);

/* News from the workers, as wire/hub.h hands it on. */
void coordinator_hear(struct coordinator *coordinator, uint64_t connection, const pb_from_worker *message,
                      int64_t now);
void coordinator_lose_connection(struct coordinator *coordinator, uint64_t connection, int64_t now);

/* The changes since the last commit. They are good until coordinator_committed. */
const struct changes *coordinator_step(struct coordinator *coordinator, int64_t now);
void coordinator_committed(struct coordinator *coordinator);

/* Has the next step save how long each task has taken, which is otherwise saved only with a command. */
void coordinator_wind_up(struct coordinator *coordinator);

bool coordinator_is_idle(const struct coordinator *coordinator);

/* How long that worker has been silent, or -1 if there is none such. */
int64_t coordinator_silence_of(const struct coordinator *coordinator, const char *identity);

/* For `pool status`: {tick_ms, paused, workers}. */
json_t *coordinator_report(const struct coordinator *coordinator);
