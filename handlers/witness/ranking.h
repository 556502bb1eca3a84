/* Whom each new fact concerns, and whether it is news at all. */
#pragma once

#include "handlers/handler.h"

MUST_CHECK int rank_facts(struct batch *batch, void *state);
