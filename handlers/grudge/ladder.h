#pragma once

enum { TOP_RUNG = 5 };

/* Rungs count from 1: Rival, Menace, Scourge, Nemesis, Archnemesis. */
const char *rung_name(int rung);
