/* realm.preset and realm.mode, from the PRESET lines of the settings.def files. */
#pragma once

#include "pipeline/settings/settings.h"

/* Call it when every other source has been read. A name that is none is an error that lists the names. */
MUST_CHECK int presets_apply(struct arena *arena, struct settings *settings);
