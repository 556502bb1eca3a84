/* Timing a program that works off the backlog. */
#pragma once

#include "tests/bench/lib/backlog.h"
#include "tests/bench/lib/samples.h"

enum { DRAIN_RUNS = 3, USUAL_BACKLOG = 20000 };

#define DRAIN_DATABASE "bench_chars"
#define WITH_EVERY_HANDLER "hearsay run --once"
#define WITH_THREE_MECHANICS                                                           \
    "HEARSAY_RUMOR_ENABLED=off HEARSAY_RELATION_ENABLED=off HEARSAY_BAND_ENABLED=off " \
    "HEARSAY_MEMORY_ENABLED=off HEARSAY_COMPANION_ENABLED=off " WITH_EVERY_HANDLER

/* One sample a run. All but the peak are for one event. */
struct drains {
    samples microseconds; /* from the program's start to its end */
    samples statements, commits, rows;
    samples own_microseconds; /* of the processor, in the program and not the server */
    samples peak_megabytes;
};

/* Points the programs that are started at DRAIN_DATABASE. */
void prepare_to_drain(void);

/* DRAIN_DATABASE anew, with hearsay's tables. */
struct db *empty_feed(void);

/* Adds so many events, a quarter of a second apart. */
void fall_behind(struct db *db, int events);

/* Runs the command, which may start with variables, and has to handle every pending event. */
void time_drain(struct db *db, const char *command, struct drains *drains);

/* Watches it until it has ended. */
double peak_megabytes_of(struct process process);
