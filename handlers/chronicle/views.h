/* Reading the chronicle. */
#pragma once

#include "handlers/handler.h"

/* Entries, newest first. */
MUST_CHECK int list_entries(const struct asking *asking, json_t **rows);

/* A character's totals. */
MUST_CHECK int show_life(const struct asking *asking, json_t **life);

/* The humans, those in the game first, each with their latest entries. */
MUST_CHECK int list_humans(const struct asking *asking, json_t **rows);
