/* What the grudge ladder shows of itself. */
#pragma once

#include "handlers/handler.h"

/* Rungs count from 1: Rival, Menace, Scourge, Nemesis, Archnemesis. */
const char *rung_name(int rung);

extern const struct lookup grudge_lookups[];

/* telling.c */
MUST_CHECK int tell_grudges(struct notice *notice, const struct asking *asking);
MUST_CHECK int answer_nemesis(const struct inquiry *inquiry, struct answer *answer);
MUST_CHECK int grudge_offer(struct occasion *occasion);
