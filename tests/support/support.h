/* What the sidecar's tests and benchmarks share. Each verb here ends the process if it fails. */
#pragma once

#include "core/clock.h"
#include "core/db/db.h"
#include "core/random.h"

#include <sys/types.h>

/* A test never resets it, being one short process. */
extern struct arena test_arena;

#define format(...) arena_printf(&test_arena, __VA_ARGS__)
#define must(call) must_at(call, __FILE__, __LINE__)
int must_at(int outcome, const char *file, int line);
#define give_up(...) (must(errorf(-EIO, __VA_ARGS__)), abort())

/* database.c: the server in $SCRATCH_DB. */
const char *connection_to(const char *database);
struct db *open_database(const char *database);
struct db *fresh_database(const char *database);
void run_sql_file(const char *database, const char *path);

/* Those are root's, for arranging data. What is under test connects as this user, which has only what
 * `hearsay init --print-grants` prints for the databases given so far. `world` may be NULL. */
#define SIDECAR_PASSWORD "hunter2"
void grant_least_privilege(const char *characters, const char *world);
const char *sidecar_connection_to(const char *database);
struct db *open_as_sidecar(const char *database);

/* Rows on lines, cells between |, NULL as NULL. */
#define query_text(db, sql, ...) query_text_values(db, sql, DB_VALUES(__VA_ARGS__))
const char *query_text_values(struct db *db, const char *sql, const struct db_value *values);

/* The server's counters whose names match, added up. `scope` is GLOBAL or SESSION. */
int64_t sum_of_status(struct db *db, const char *scope, const char *names);

/* `mark` is from the latest call of sum_of_status, with ROWS_READ. */
#define ROWS_READ "^Handler_read_"
int64_t rows_read_since(struct db *db, const char *scope, int64_t mark);

/* process.c: commands run by the shell, in which `hearsay` is the program under test. */
struct process {
    pid_t pid;
    int out_file, err_file;
};

struct outcome {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
};

/* The process is killed if its starter ends first. */
struct process process_start(const char *command);
bool process_has_ended(struct process process);
struct outcome process_finish(struct process process);
struct outcome shell(const char *command);
const char *process_errors_so_far(struct process process);
double process_cpu_seconds(struct process process);
double process_megabytes(struct process process); /* resident */

/* payloads.c: JSON, in the shapes of docs/reference/feed.md. A character's name gives the same guid each
 * time. */
uint32_t guid_of(const char *name);
const char *character_json(uint32_t guid, const char *name, int race, bool is_bot);
const char *bot(const char *name);
const char *human(const char *name);
const char *creature(uint32_t entry, const char *name, int rank, int level);
const char *place_json(int map, int instance, double x, double y);
const char *kill_json(const char *killer, const char *victim, const char *place);
const char *death_json(const char *victim, const char *killer, const char *place);

/* The object with one more member, such as "\"boss\":true". */
const char *with(const char *object, const char *member);

/* So that no test can reach the real realm of whoever runs it: drops our and the game's variables, and
 * hides /etc/hearsay/hearsay.conf and ./hearsay.conf behind an empty file. No sidecar opens a port. */
void isolate_from_real_settings(void);

/* world.c: the real game data of $WORLD_DATA, loaded once into REAL_WORLD. NULL without it. */
#define REAL_WORLD "r2_real_world"
struct db *real_world_if_given(void);

/* The game's two tables of quests taken and rewarded, for a database without tests/realm/characters.sql. */
void create_quest_logs(struct db *characters);

/* Deletes the spawns that the condition picks, and every side row that hangs on them. Returns how many. */
int raze(struct db *world, const char *condition);

/* CHECKSUM TABLE of `creature` and each of its side tables that exists. */
const char *world_checksums(struct db *world);
