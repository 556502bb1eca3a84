#include "knowledge/world/crossings.h"

#include "core/embedded.h"

#include <math.h>

static const char *next_field(char **line)
{
    *line += strspn(*line, " ");
    char *field = *line;
    *line += strcspn(*line, " ");
    if (**line)
        *(*line)++ = '\0';
    return field;
}

static long next_number(char **line)
{
    return strtol(next_field(line), NULL, 10);
}

static struct stop next_stop(const struct world *world, char **line)
{
    struct stop stop = {map_get(&world->geography.sites_by_id, KEY((uint64_t)next_number(line))), {.z = NAN}};
    stop.spot.x = (float)next_number(line);
    stop.spot.y = (float)next_number(line);
    stop.spot.map = stop.site ? stop.site->spot.map : 0;
    return stop;
}

/* A world whose files lack one of the two places has no such crossing. */
void crossings_load(struct world *world)
{
    for (char *rest = arena_strdup(&world->arena, embedded_text("knowledge/world/crossings.txt")); rest;) {
        char *line = strsep(&rest, "\n");
        if (!*line || *line == '#')
            continue;
        struct crossing crossing = {next_field(&line)};
        const char *side = next_field(&line);
        crossing.side = text_equal(side, "alliance") ? ALLIANCE
                        : text_equal(side, "horde")  ? HORDE
                                                     : NO_FACTION;
        crossing.least_level = (int)next_number(&line);
        bool goes_back = text_equal(next_field(&line), "<>");
        crossing.from = next_stop(world, &line);
        crossing.to = next_stop(world, &line);
        if (!crossing.from.site || !crossing.to.site)
            continue;
        /* Without a height, Dalaran's portals would be on the ground below. */
        if (text_equal(crossing.means, "portal")) {
            crossing.from.spot.zone = crossing.from.site->spot.zone;
            crossing.to.spot.zone = crossing.to.site->spot.zone;
        }
        LIST_ADD(&world->arena, world->crossings, crossing);
        if (goes_back)
            LIST_ADD(&world->arena, world->crossings,
                     (struct crossing){crossing.means, crossing.side, crossing.least_level, crossing.to,
                                       crossing.from});
    }
}
