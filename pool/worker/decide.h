/* What a bot does next. The decision depends on the turn alone, which is what lets a match be replayed. */
#pragma once

#include "pool/common/protocol.h"

/* A turn that lacks a part gets a decision that says FAILED. */
pb_decision *decide(struct arena *arena, const pb_turn *turn);
