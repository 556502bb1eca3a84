/* What the targets share. Each NAME_fuzz.c defines fuzz_begin and fuzz_one. */
#pragma once

#include "core/error.h"
#include "core/text.h"
#include "knowledge/world/world.h"

/* Once, before the first input. */
void fuzz_begin(void);

/* A NUL follows the bytes. The arena is emptied afterwards. */
void fuzz_one(struct arena *arena, char *bytes, size_t length);

/* The defaults, and memory that is never freed. */
extern struct settings fuzz_settings;
extern struct arena fuzz_arena;

#define EXPECT(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* Whether the outcome is a refusal, which then has to blame the data and say why. */
bool is_refusal(int outcome);

/* Valid UTF-8 without control characters, of at most that many bytes. */
bool is_plain_line(const char *text, size_t limit);

/* For parsers that take a path. `name` may be one folder deep in fuzz_folder. */
extern const char *fuzz_folder;
const char *fuzz_file(struct arena *arena, const char *name, const void *bytes, size_t length);

/* For seeds that are binary, and so are made by code. Does nothing without $FUZZ_CORPUS. */
void fuzz_seed(const char *name, const void *bytes, size_t length);

/* A few invented names of each kind, and nothing else. */
const struct world *fuzz_world(void);
