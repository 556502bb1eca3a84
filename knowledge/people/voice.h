/* Template lines in a character's own voice, from lines/voices.txt. */
#pragma once

#include "knowledge/language/lines.h"
#include "knowledge/language/phrases.h"
#include "knowledge/people/identity.h"

/* A bot as one human finds it. */
struct speaker {
    struct character who;
    struct identity identity;
    int64_t liking; /* its own, for that human */
};

typedef LIST_OF(struct speaker) speaker_list;

/* In the same order, without any who is no bot. */
MUST_CHECK int speakers_load(struct db *db, struct arena *arena, character_list bots,
                             const struct character *human, speaker_list *speakers);

/* What wordings may ask of them: see proviso.h. For one who is no bot the speaker is NULL, and has the
 * human's side. */
string_list conditions_of(struct arena *arena, const struct speaker *speaker, const struct character *human,
                          const struct place *place);

/* The name of that topic in this voice. */
const char *voice_topic(struct arena *arena, struct identity speaker, const char *topic);

/* A voice that has no lines of its own speaks plainly. */
const char *voice_line(struct arena *arena, struct identity speaker, const char *topic, struct choice choice,
                       const struct slot *slots);

/* Whole sentences with the voice's own words round them, if that still fits in a line of chat. The topic's
 * one slot is named by `slot`. */
const char *voice_around(struct arena *arena, struct identity speaker, const char *topic,
                         struct choice choice, struct slot slot);
