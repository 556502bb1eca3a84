/* A realm's own words: the folders `lines`, `questions` and `traits` under text.folder. */
#pragma once

#include "core/base.h"

/* Sets the realm's language and style, and lays its texts over the shipped ones: for the whole process, while
 * no other thread runs. "" means no folder. After an error all is as it was. */
MUST_CHECK int texts_load(const char *folder, const char *style, const char *language_name);
