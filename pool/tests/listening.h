/* A hub on a Unix socket and on TCP, whose listener welcomes every worker and notes what it hears. */
#pragma once

#include "pool/wire/hub.h"
#include "tests/fixtures/fixture.h"

#define TOKEN "0123456789abcdef-token"

/* By FromWorker's kind. */
struct told {
    size_t counts[8], departures;
    const pb_from_worker *last[8];
    uint64_t newest, last_to_leave;
};

extern struct hub *hub;
extern const char *tcp_address, *token_file;
extern struct told told;

const char *socket_path(void);
void use_tcp(void);
void open_hub(void);

void pump_for(int64_t milliseconds);
#define pump() pump_for(2)
#define PUMP_UNTIL(condition) \
    while (!(condition))      \
    pump()
const pb_from_worker *next_heard(Communication__FromWorker__MessageCase kind);

pb_to_worker *to_worker(Communication__ToWorker__MessageCase kind, void *body);
pb_ping *ping(uint64_t stamp);
