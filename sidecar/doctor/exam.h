/* What the checks share: what earlier ones have found out, and the ways to conclude. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/game_conf.h"
#include "pipeline/settings/settings.h"
#include "sidecar/doctor/doctor.h"

enum check_id {
#define CHECK(function, ...) CHECK_##function,
#include "sidecar/doctor/checks.def"
#undef CHECK
};

struct exam {
    struct arena *arena;
    const char *config;    /* as given on the command line, or NULL */
    finding_list findings; /* so far, by check_id */

    struct settings settings;
    const char *settings_file; /* absolute; NULL if no setting comes from a file */
    struct db *characters, *world;
    bool server_is_unusable; /* the characters database's: unreachable, or it refuses the user */
    json_t *status;          /* of feed_status, once the schema has passed */
    const struct game_conf *game;
    const struct unit *unit;
    const struct model_call *greeting; /* the model's first answer */
};

#define CHECK(function, ...) struct finding check_##function(struct exam *exam);
#include "sidecar/doctor/checks.def"
#undef CHECK

struct finding finding_of(struct exam *exam, enum finding_state state, const char *fix, const char *format,
                          ...) PRINTF_LIKE(4, 5);

#define passed(exam, ...) finding_of(exam, FINDING_PASSED, NULL, __VA_ARGS__)
#define skipped(exam, ...) finding_of(exam, FINDING_SKIPPED, NULL, __VA_ARGS__)
#define advised(exam, fix, ...) finding_of(exam, FINDING_ADVICE, fix, __VA_ARGS__)
#define failed(exam, fix, ...) finding_of(exam, FINDING_FAILED, fix, __VA_ARGS__)
#define words(exam, ...) arena_printf((exam)->arena, __VA_ARGS__)

/* For a query that failed on a connection that had worked. */
struct finding database_trouble(struct exam *exam);

/* For a fault that a failure of `cause` explains. */
struct finding blocked_by(struct exam *exam, enum check_id cause);
bool has_failed(const struct exam *exam, enum check_id check);

/* The line that runs hearsay on the same settings, in backquotes. */
const char *own_command(struct exam *exam, const char *arguments);

/* "run `hearsay ARGUMENTS` with sudo", likewise. */
const char *fix_by_sudo(struct exam *exam, const char *arguments);

/* `verb` is systemctl's. Without a unit, the sidecar may be in a container or in a terminal. */
const char *fix_by_service(struct exam *exam, const char *verb);

/* For one of the game's own keys, with where it is now. */
const char *fix_by_setting(struct exam *exam, const char *key, const char *wanted);

/* How to show install.script_dir to a game in a container. NULL if nothing suggests that it is needed. */
const char *fix_by_mounting(struct exam *exam);

/* Where a setting is changed: its file and line, its variable, or the settings file. */
const char *place_of(struct exam *exam, const struct setting *setting);

/* The file that a setting came from, or NULL. */
const char *file_of(struct exam *exam, const struct setting *setting);

/* A member of the status, by its keys with dots between. NULL if there is none. */
const json_t *status_member(const struct exam *exam, const char *path);
int64_t status_number(const struct exam *exam, const char *path);
const char *status_text(const struct exam *exam, const char *path);

/* Whether the script runs, by its heartbeat. False if the schema did not pass. */
bool script_is_alive(const struct exam *exam);

/* The verdict on what VERSION() gives. */
struct finding judge_server_version(struct exam *exam, const char *version);
