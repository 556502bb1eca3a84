/* The few lines that the in-game script says when the sidecar cannot: the topics script.*. */
#pragma once

#include "core/db/db.h"

/* Puts them into hearsay_control as the rows script.words.NAME, with their slots left in. */
MUST_CHECK int script_words_publish(struct db *db, int64_t now);
