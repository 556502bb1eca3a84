/* Template lines in a character's own voice, from knowledge/language/english/lines/voices.txt. */
#pragma once

#include "knowledge/language/lines.h"
#include "knowledge/language/phrases.h"
#include "knowledge/people/identity.h"

/* A voice that has no lines of its own speaks plainly. */
const char *voice_line(struct arena *arena, struct identity speaker, const char *topic, struct choice choice,
                       const struct slot *slots);

/* Whole sentences with the voice's own words round them, if that still fits in a line of chat. The topic's
 * one slot is named by `slot`. */
const char *voice_around(struct arena *arena, struct identity speaker, const char *topic,
                         struct choice choice, struct slot slot);
