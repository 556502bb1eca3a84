/* Reading a plan. */
#pragma once

#include "pool/common/protocol.h"

/* Whether it has every part that the coordinator counts on. NULL has not. */
bool plan_is_sound(const pb_plan *plan);

/* For each bot, through all laps. */
uint32_t plan_task_count(const pb_plan *plan);

const pb_behaviour *plan_behaviour(const pb_plan *plan, uint32_t class_id);
