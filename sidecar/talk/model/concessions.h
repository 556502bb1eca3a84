/* What a server has refused in a chat request, so that later ones do without it. */
#pragma once

#include "core/db/rows.h"
#include "core/string_list.h"
#include "sidecar/talk/model/complaint.h"

/* The names of parameters, and SYSTEM_MESSAGE. */
typedef string_list concessions;

#define SYSTEM_MESSAGE "a system message"

/* The part of the request that the complaint names, or NULL if it names none. */
const char *concession_wanted(struct arena *arena, struct complaint complaint, const char *request);

/* Whether the complaint calls something too long: the prompt, unless it names a part. */
bool speaks_of_length(struct complaint complaint);

/* Whether the complaint may be about a part of the request, even if it names none. */
bool refuses_a_part(struct complaint complaint);

/* Every part that the request could still do without. */
concessions concessions_left(struct arena *arena, const char *request);

/* The list without `name`, which may be NULL. */
concessions concessions_without(struct arena *arena, concessions all, const char *name);

void concessions_apply(concessions made, json_t *request);

/* Adds what `made` lacks of `more`. Returns those in words, or NULL if there were none. */
const char *concessions_keep(struct arena *arena, concessions *made, concessions more);
