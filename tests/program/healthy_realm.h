/* A realm on which every check of `hearsay doctor` passes, for tests to break. */
#pragma once

#include "tests/fixtures/fixture.h"

#define PASSWORD "s3cret-word"
#define WORLD "r2_doctor_world"
#define LOGIN "r2_doctor_login"

extern const char *realm_folder; /* also $D, for the shell */
extern struct db *lock_holder;   /* stands for a running sidecar */
extern bool script_takes_commands;
extern struct outcome last_doctor;

void given_a_healthy_realm(void);

/* Playerbots' settings as it ships them, in a file of etc/modules. `family` is what its keys begin with. */
void given_playerbots(const char *file, const char *family);

/* Both work in the realm's folder. */
void run_in_realm(const char *command);
void put_in_realm(const char *name, const char *text);

/* The text with the folder in place of each $D. */
const char *placed(const char *text);

/* Returns what it prints, and meanwhile plays the script. tests/lua/database/ has the real one. */
const char *run_doctor(const char *options);

/* Of the last run: "check: state" for each that has a fix. */
const char *troubles(void);

/* Runs it. `shown` is a part of some check's "check|state|detail|fix". */
void expect_doctor(const char *expected_troubles, const char *shown);
