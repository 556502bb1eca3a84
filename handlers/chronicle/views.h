/* Reading the chronicle. */
#pragma once

#include "handlers/handler.h"

/* Entries, newest first. */
MUST_CHECK int list_entries(const struct asking *asking, json_t **rows);

/* A character's totals. */
MUST_CHECK int show_life(const struct asking *asking, json_t **life);

/* The humans who are in the game or in the chronicle, each with their latest entries. An invisible GM is in
 * neither. */
MUST_CHECK int list_humans(const struct asking *asking, json_t **rows);
