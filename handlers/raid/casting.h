/* Which town is raided and by whom, and who is gone if it falls. */
#pragma once

#include "knowledge/stories/plot.h"

/* Whoever is this close to the gate is at the raid. */
enum { RAID_YARDS = 300 };

/* Notes about, host, raiders, leader, chief, level, side, waves, wave_size, zone, gate and camp. */
MUST_CHECK int cast_raid(struct batch *batch, const struct event *scene, struct episode *episode);

bool is_at_raid(struct arena *arena, const struct episode *episode, const struct presence_row *human);

/* -ESRCH if a human at the raid has asked for peace, or is far too low for it. */
MUST_CHECK int check_bystanders(struct batch *batch, const struct episode *episode, presence_rows present);

/* Asks the pool for a few defenders. The raid goes on without them if there are none. */
MUST_CHECK int call_militia(struct batch *batch, struct episode *episode);

/* The direction `gone` for each of some townsfolk whom no quest names, and their names. */
MUST_CHECK int choose_the_missing(struct batch *batch, const struct episode *episode, string_list *directions,
                                  string_list *names);

/* The look-up `raid list`. */
MUST_CHECK int list_raids(const struct asking *asking, json_t **rows);
