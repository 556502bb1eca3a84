/* What a language's folder lacks, measured against the English one. */
#pragma once

#include "core/base.h"
#include "knowledge/language/language.h"

struct lack {
    const char *part; /* lines, traits, examples, or a file's name */
    const char *what, *problem;
};

typedef LIST_OF(struct lack) gap_list;

gap_list gaps_in_language(struct arena *arena, const struct language *language);

/* The same for a folder on disk: a language in the making, or a realm's text.folder. */
MUST_CHECK int gaps_in_folder(struct arena *arena, const char *folder, gap_list *gaps);
