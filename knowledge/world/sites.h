/* Named places: where each is, and what lies in it. */
#pragma once

#include "knowledge/world/geography.h"

static inline bool is_zone(const struct site *site)
{
    return site->zone && site->zone->site == site;
}

/* A town's surroundings count, since its bounds are not known. */
bool is_in_site(const struct geography *geography, struct spot spot, const struct site *site);

/* The town or landmark nearest to the spot, if one is within so many yards; or NULL. */
enum { CLOSE_YARDS = 150 };
const struct site *site_near(const struct geography *geography, struct spot spot, double yards_off);

/* The spot's zone, or NULL. */
const struct site *zone_site_at(const struct geography *geography, struct spot spot);
