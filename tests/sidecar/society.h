/* Characters in the game's own tables, for the tests of identities, rumors and bands. */
#pragma once

#include "core/event.h"
#include "tests/sidecar/fixture.h"

/* Online in zone 12, with the guid and race that bot(name) has. */
void given_bot(const char *name);

/* "A", "B" and so on. */
void given_bots(int count);

void given_party(int id, const char *names_with_commas);
void given_guild(int id, const char *name, int64_t created, const char *names_with_commas);

struct character somebody(const char *name);
uint64_t plant(const char *holder, const char *text, bool secret);
int tell(const char *from, const char *to);

/* A round of every job, each a snapshot and a round of gossip later than the one before. */
void pass_time(int rounds);

/* The names of those who believe the fact, in order, with commas. */
const char *believers(uint64_t fact);
