/* What travels beside a command's plain words: the column `links` of hearsay_commands, one to a line.
 *
 *     item ENTRY QUALITY NAME
 *     quest ID LEVEL TITLE
 *     pin MAP X Y LABEL
 *     after MILLISECONDS
 *     except GUID
 *
 * The script makes a link of each name that it finds in the words, and puts the pin on the listener's map. It
 * waits so long before it speaks, and keeps the line from those humans. */
#pragma once

#include "core/string_list.h"
#include "core/text.h"

void links_add_item(struct text *links, uint32_t entry, int quality, const char *name);
void links_add_quest(struct text *links, uint32_t id, int level, const char *title);
void links_add_pin(struct text *links, uint32_t map, double x, double y, const char *label);
void links_add_delay(struct text *links, int64_t milliseconds);
void links_add_exception(struct text *links, uint32_t guid);

/* For both, the links may be NULL. The names are those of the items and the quests. */
bool links_have_exception(const char *links, uint32_t guid);
string_list links_names(struct arena *arena, const char *links);
