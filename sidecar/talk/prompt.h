/* What the model is told for a request, and so what it may say. Pure. */
#pragma once

#include "knowledge/people/identity.h"
#include "knowledge/people/recall.h"
#include "pipeline/request.h"

/* What the speakers bring to a request. The memories and stories have passed knowledge/people/discretion.h.
 */
struct background {
    LIST_OF(struct identity) identities; /* of the cast */
    recollections memories;              /* the best first */
    string_list stories;
};

struct prompt {
    const char *system; /* which a reply may not recite */
    const char *user;
    int64_t lines;     /* the length to allow, in lines of chat */
    const char *given; /* the part that a reply may take names and numbers from: no player's words */
};

/* The rules, the cards, the rows and the player's line are always in. Memories and stories are in as far
 * as model.num_ctx has room. */
struct prompt prompt_for(struct arena *arena, const struct settings *settings, const struct request *request,
                         const struct background *background);

/* A player's words as a JSON string, so that they cannot end the quotation, and with nothing that a chat
 * template would take for one of its own tokens. */
const char *quoted_words(struct arena *arena, const char *words);

/* A scene's text, one speech an item. */
string_list speeches_of(struct arena *arena, const char *text);
