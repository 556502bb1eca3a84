/* A realm's own words: the folders `lines`, `questions` and `traits` under text.folder. */
#pragma once

#include "core/base.h"

/* Lays the realm's texts over the shipped ones, for the whole process, while no other thread runs. "" means
 * none. After an error all is as it was. */
MUST_CHECK int texts_load(const char *folder, const char *style);
