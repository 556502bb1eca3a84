/* The `{if dwarf priest/paladin}` with which a wording may start. docs/reference/lines.md has the conditions.
 */
#pragma once

#include "core/string_list.h"

/* The wording without it. */
const char *after_proviso(const char *wording);

/* Whether each of its conditions is among those that hold. True of a wording that has none. */
bool proviso_holds(const char *wording, string_list holding);

/* Whether it has an `as:` condition: it is for a speaker or a listener who is in the story. */
bool proviso_has_role(const char *wording);

/* Whether it asks for a liking, a zone or how a story went, whose moment may not come again. */
bool proviso_is_fleeting(const char *wording);

/* What a condition may name. */
struct known_conditions {
    bool has_own_traits; /* they are not loaded yet, so any key will do */
    bool has_roles;      /* the topic is a fact's */
};

/* -EBADMSG for a condition that nothing could meet. */
MUST_CHECK int proviso_check(struct arena *arena, const char *wording, struct known_conditions known);
