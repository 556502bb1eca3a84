/* Finding something true for the bots on a stage to talk about. */
#pragma once

#include "knowledge/helpers/occasion.h"
#include "sidecar/talk/director/scenes.h"

/* Of the handlers' points, and for a scene the surroundings. With none, its topic is NULL. */
MUST_CHECK int talking_point_pick(const struct stage *stage, struct occasion *occasion,
                                  struct talking_point *point);
