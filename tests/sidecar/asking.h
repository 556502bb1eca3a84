/* Asking questions, for the tests of what companions know. */
#pragma once

#include "handlers/handler.h"
#include "tests/sidecar/fixture.h"

#define INVENTED_WORLD "r2_invented_world"

/* Tests change these as they need. At first Wren asks, a level 34 dwarf hunter, in Thistledown Vale. */
extern struct inquiry inquiry;
extern struct spot asker_spot;

/* A fresh copy of tests/realm/world.sql. */
struct db *given_the_invented_world(void);

/* Reads the world that was given last, with the DBC files under `data_dir`. */
void load_world(const char *data_dir);

/* Gives and loads the real one. NULL, having said that `what` is skipped, without WORLD_DATA. */
struct db *load_the_real_world(const char *what);

void given_quest(uint32_t guid, uint32_t quest, bool is_rewarded);

/* Checks what holds of every answer: it is one line of chat, with its first row's name and its gist. */
struct answer ask(const char *line);

/* The names of the rows with commas; "?" for a question back, and "" for any other answer without rows. */
const char *names_for(const char *line);

struct exchange {
    const char *line, *names;
};

/* `names` that end in a comma are only the first. */
void expect_exchanges(const struct exchange *exchanges, size_t count);
