/* The way from here to there: on foot, by air, and by boat, zeppelin, tram or portal. */
#include "knowledge/answers/guide.h"

#include "knowledge/answers/conditions.h"
#include "knowledge/world/crossings.h"
#include <math.h>

/* In seconds, and in yards a second as the crow flies. Only their proportions matter. */
enum {
    SHORT_WALK = 800,
    ON_FOOT = 6,
    FAR_ON_FOOT = 2,
    BY_AIR = 25,
    BOARDING = 90,
    SAILING = 200,
    STEPPING = 40
};

bool spot_of_subject(const struct inquiry *inquiry, struct spot *spot, struct thing *thing)
{
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    *thing = inquiry->question.subject->things.items[0];
    struct sighting sighting = {0};
    if (thing->kind == THING_PLACE) {
        const struct site *site =
            thing->site->is_placed || !thing->site->zone ? thing->site : thing->site->zone->site;
        *thing = site_thing(site);
        *spot = site->spot;
        return site->is_placed || !site->zone;
    }
    if (thing->kind == THING_QUEST) {
        struct step_in_quest step = next_step(&anywhere, quest_in_question(inquiry));
        *thing = step.where.npc ? npc_thing(step.where.npc) : *thing;
        sighting = step.where;
        if (!step.is_placed)
            return false;
    } else if (thing->kind == THING_CREATURE) {
        if (!sight_creature(&anywhere, &sighting))
            return false;
        *thing = npc_thing(sighting.npc);
    }
    const struct dungeon *dungeon = thing->kind == THING_DUNGEON
                                        ? thing->dungeon
                                        : map_get(&inquiry->world->dungeons_by_map, KEY(sighting.spot.map));
    if (dungeon && !isfinite(sighting.npc ? sighting.yards : INFINITY)) {
        *thing = dungeon_thing(dungeon);
        if (!sight_entrance(&anywhere, dungeon, &sighting))
            return false;
    }
    *spot = sighting.spot;
    return true;
}

/* Teldrassil's crown, the village at its foot, Quel'Danas and Dalaran share their maps with other land. */
static int shore_of(struct spot spot)
{
    enum { KALIMDOR = 1, OUTLAND = 530, NORTHREND = 571 };
    if (spot.map == NORTHREND)
        return hypotf(spot.x - 5800, spot.y - 620) < 350 ? 4 : 0;

    if (spot.map == KALIMDOR && spot.x > 8300)
        return spot.x > 8900 || spot.y > 1300 ? 1 : 2;
    return spot.map == OUTLAND && spot.x > 11300 ? 3 : 0;
}

static double walking_time(struct spot from, struct spot to)
{
    double yards = shore_of(from) == shore_of(to) ? spot_distance(from, to) : INFINITY;
    return fmin(yards, SHORT_WALK) / ON_FOOT + fmax(yards - SHORT_WALK, 0) / FAR_ON_FOOT;
}

/* The start, the goal, or one end of a crossing. */
struct node {
    struct spot spot;
    const struct crossing *leaves; /* its other end is the next node */
    struct sighting flight;        /* the nearest flight master who would serve; `effort` is the walk there */
    double time;
    const struct node *from;
    bool is_flown_to, is_crossed_to, is_settled;
};

struct journey {
    const struct inquiry *inquiry;
    LIST_OF(struct node) nodes;
    LIST_OF(struct sighting) flight_masters;
    const char *wish;             /* the means that was asked for, "foot" for any but flight, or NULL */
    const struct site *continent; /* if that is the goal, anywhere on it will do */
};

static void add_node(struct journey *journey, struct spot spot, const struct crossing *leaves)
{
    struct node node = {spot, leaves, {.effort = INFINITY}, INFINITY};
    FOR_EACH (master, journey->flight_masters) {
        double time = master->spot.map == spot.map ? walking_time(spot, master->spot) : INFINITY;
        if (time < node.flight.effort)
            node.flight = (struct sighting){master->npc, master->spot, .effort = time};
    }
    LIST_ADD(journey->inquiry->arena, journey->nodes, node);
}

static bool is_open_to_asker(const struct inquiry *inquiry, const struct crossing *crossing)
{
    return (!crossing->side || crossing->side == faction_of(inquiry->asker.race)) &&
           crossing->least_level <= inquiry->asker.level;
}

/* Dalaran's portals are no short cut for someone whom Northrend would eat. */
static bool is_rash_detour(const struct inquiry *inquiry, const struct crossing *crossing, struct spot goal)
{
    enum { NORTHREND = 571, READY = 68 };
    return crossing->to.spot.map == NORTHREND && goal.map != NORTHREND && inquiry->asker.level < READY;
}

/* For a zone, the journey ends at one of its flight masters. */
static struct spot arrival_in(const struct journey *journey, struct thing goal, struct spot spot)
{
    const struct sighting *best = NULL;
    FOR_EACH (master, journey->flight_masters)
        if (goal.kind == THING_PLACE && is_zone(goal.site) &&
            is_in_zone(&journey->inquiry->world->geography, master->spot, goal.site->zone) &&
            (!best || spot_distance(master->spot, spot) < spot_distance(best->spot, spot)))
            best = master;
    return best ? best->spot : spot;
}

static void lay_out(struct journey *journey, struct spot start, struct thing goal, struct spot spot)
{
    const struct inquiry *inquiry = journey->inquiry;
    npc_list masters = world_servants(inquiry->world, "flight");
    FOR_EACH (npc, masters) {
        struct sighting master = sight(inquiry, *npc, true);
        if (master.npc && is_open_world(master.spot))
            LIST_ADD(inquiry->arena, journey->flight_masters, master);
    }
    add_node(journey, start, NULL);
    add_node(journey, arrival_in(journey, goal, spot), NULL);
    FOR_EACH (crossing, inquiry->world->crossings) {
        if (is_open_to_asker(inquiry, crossing) && !is_rash_detour(inquiry, crossing, spot)) {
            add_node(journey, crossing->from.spot, crossing);
            add_node(journey, crossing->to.spot, NULL);
        }
    }
}

static void offer(struct node *node, const struct node *from, double time, bool is_flown_to,
                  bool is_crossed_to)
{
    if (from->time + time >= node->time)
        return;
    node->time = from->time + time;
    node->from = from;
    node->is_flown_to = is_flown_to;
    node->is_crossed_to = is_crossed_to;
}

static void go_on_from(struct journey *journey, struct node *here)
{
    enum { BONUS_FOR_WISH = 4 };
    double air = text_equal(journey->wish, "flight") ? BONUS_FOR_WISH : 1;
    FOR_EACH (node, journey->nodes) {
        if (node->is_settled || node->spot.map != here->spot.map)
            continue;
        /* Between two crossings there may be mountains, and nobody minds a walk that is the whole way. */
        bool is_whole_way = here == journey->nodes.items && node == here + 1;
        offer(node, here, walking_time(here->spot, node->spot) / (is_whole_way ? 2 : 1), false, false);
        if (!text_equal(journey->wish, "foot") && here->flight.npc && node->flight.npc &&
            here->flight.npc != node->flight.npc)
            offer(node, here,
                  here->flight.effort + node->flight.effort +
                      (BOARDING + spot_distance(here->flight.spot, node->flight.spot) / BY_AIR) / air,
                  true, false);
    }
    if (here->leaves)
        offer(here + 1, here,
              text_equal(here->leaves->means, journey->wish)               ? 1
              : IS_ONE_OF(here->leaves->means, "boat", "zeppelin", "tram") ? SAILING
                                                                           : STEPPING,
              false, true);
}

/* Dijkstra's search. Returns the node at which the journey ends, or NULL if there is no way. */
static const struct node *quickest(struct journey *journey)
{
    journey->nodes.items[0].time = 0;
    for (;;) {
        struct node *next = NULL;
        FOR_EACH (node, journey->nodes)
            if (!node->is_settled && node->time < (next ? next->time : INFINITY))
                next = node;
        if (!next || (journey->continent
                          ? is_in_site(&journey->inquiry->world->geography, next->spot, journey->continent)
                          : next == &journey->nodes.items[1]))
            return next;
        next->is_settled = true;
        go_on_from(journey, next);
    }
}

static const char *town_at(const struct inquiry *inquiry, struct spot spot)
{
    const struct geography *geography = &inquiry->world->geography;
    const struct zone *zone = zone_at(geography, spot);
    const struct site *town =
        zone && is_capital(zone) ? NULL : site_near(geography, spot, zone ? CLOSE_YARDS : 3 * CLOSE_YARDS);
    return town ? town->name : zone ? zone->name : NULL;
}

/* The dockmaster or zeppelin master at a stop, or NULL. */
static const struct npc *crew_at(const struct inquiry *inquiry, struct spot spot)
{
    enum { BESIDE = 15 };
    npc_list crew = world_servants(inquiry->world, "crew");
    FOR_EACH (npc, crew)
        if (spot_distance((*npc)->spots.items[0], spot) < BESIDE)
            return *npc;
    return NULL;
}

static const char *crossing_words(const struct inquiry *inquiry, const struct crossing *crossing)
{
    return WORDS(arena_printf(inquiry->arena, "answer.step.%s", crossing->means),
                 {"from", crossing->from.site->name}, {"to", crossing->to.site->name});
}

/* The first step says where it begins, unless the journey is from somewhere else. */
static void add_steps(const struct journey *journey, struct answer *answer, const struct node *node,
                      string_list *steps)
{
    const struct inquiry *inquiry = journey->inquiry;
    if (!node->from)
        return;
    add_steps(journey, answer, node->from, steps);
    const struct node *from = node->from;
    const char *step, *label;
    struct spot start = node->is_flown_to ? from->flight.spot : from->spot;
    if (node->is_crossed_to) {
        step = crossing_words(inquiry, from->leaves);
        label = from->leaves->from.site->name;
    } else if (node->is_flown_to) {
        const char *town = town_at(inquiry, node->flight.spot);
        label = from->flight.npc->name;
        step = WORDS(steps->count ? "answer.step.fly_on" : "answer.step.fly", {"npc", label},
                     {"to", town ? town : node->flight.npc->name});
    } else {
        return;
    }

    const char *way = steps->count ? NULL : answer_bearing(inquiry, answer, label, start);
    LIST_ADD(inquiry->arena, *steps, way ? WORDS("answer.step.first", {"step", step}, {"way", way}) : step);
}

static bool goes_by(const struct node *node, const char *means)
{
    for (; node->from; node = node->from)
        if (node->is_crossed_to ? text_equal(node->from->leaves->means, means)
                                : node->is_flown_to && text_equal(means, "flight"))
            return true;
    return false;
}

/* The place that is named as the start, or the asker's own, or the door of the dungeon that they are in. */
static bool find_start(struct inquiry *inquiry, struct spot *start)
{
    const struct site *named =
        inquiry->within && inquiry->within->kind == THING_PLACE ? inquiry->within->site : NULL;
    inquiry->within = NULL;
    struct sighting door;
    if (named && !(inquiry->spot && is_in_site(&inquiry->world->geography, *inquiry->spot, named))) {
        inquiry->spot = NULL;
        *start = named->spot;
        return named->is_placed;
    }
    if (!inquiry->spot)
        return false;
    *start =
        sight_entrance(inquiry, map_get(&inquiry->world->dungeons_by_map, KEY(inquiry->spot->map)), &door)
            ? door.spot
            : *inquiry->spot;
    return true;
}

static bool is_enemy_goal(const struct inquiry *inquiry, struct thing goal, const struct node *end)
{
    return goal.kind == THING_PLACE
               ? is_enemy_place(inquiry, goal.site)
               : is_enemy_ground(&inquiry->world->geography, end->spot, faction_of(inquiry->asker.race));
}

/* What to add about the means, or NULL. */
static const char *remark_on(const struct journey *journey, const struct node *end)
{
    const struct inquiry *inquiry = journey->inquiry;
    if (journey->wish && !text_equal(journey->wish, "foot") && !goes_by(end, journey->wish))
        return WORDS("answer.route.other_means", {0});
    return goes_by(end, "flight") ? WORDS("answer.route.flight_path", {0}) : NULL;
}

/* From where the last flight or crossing ends. */
static bool ends_with_a_walk(const struct journey *journey, struct thing goal, const struct node *end)
{
    struct spot last = end->is_flown_to                   ? end->flight.spot
                       : end->is_crossed_to || !end->from ? end->spot
                                                          : end->from->spot;
    return spot_distance(last, end->spot) > CLOSE_YARDS &&
           !(goal.kind == THING_PLACE && is_zone(goal.site) &&
             is_in_site(&journey->inquiry->world->geography, last, goal.site));
}

/* `bar` is what keeps the asker from going yet, or NULL. The steps and the warning matter more than where the
 * goal is. */
static void tell_steps(const struct journey *journey, struct answer *answer, struct thing goal,
                       struct spot spot, const struct node *end, const char *bar)
{
    const struct inquiry *inquiry = journey->inquiry;
    string_list steps = {0};
    add_steps(journey, answer, end, &steps);
    if (steps.count && ends_with_a_walk(journey, goal, end))
        LIST_ADD(inquiry->arena, steps, WORDS("answer.step.walk", {0}));

    const char *name = answer_name(inquiry, answer, goal), *all = NULL;
    const char *way = journey->continent ? NULL
                      : goal.kind == THING_PLACE && is_zone(goal.site)
                          ? answer_bearing(inquiry, answer, name, spot)
                          : answer_way(inquiry, answer, name, spot);
    const char *land = way || journey->continent ? NULL : continent_name(&inquiry->world->geography, spot);
    if (land)
        way = WORDS("answer.way.place", {"place", land});
    FOR_EACH (step, steps)
        all = all ? WORDS("answer.step.then", {"steps", all}, {"step", *step}) : *step;
    const char *warning = bar                                 ? bar
                          : is_enemy_goal(inquiry, goal, end) ? WORDS("answer.route.enemy", {0})
                                                              : NULL;
    const char *route =
        WORDS(!all  ? "answer.route.walk"
              : way ? "answer.route"
                    : "answer.route.far",
              {"name", name}, {"way", way ? way : WORDS("answer.way.here", {0})}, {"steps", all});
    if (!answer_both(inquiry, answer, route, warning ? warning : remark_on(journey, end)) && warning && all &&
        !answer_both(inquiry, answer, WORDS("answer.route.far", {"name", name}, {"steps", all}), warning))
        answer_both(inquiry, answer, warning, route);
}

/* "On foot", "without flying" and "I have no flight path". */
static bool shuns_flight(const struct question *question)
{
    FOR_EACH (token, question->clause)
        if (has_role(question->book, token->word, "flying") && is_excluded(question, token))
            return true;
    return question_has(question, "walking") || first_thing(question->passed_over, THING_SERVICE);
}

int tell_route(const struct inquiry *inquiry, struct answer *answer)
{
    struct inquiry traveller = *inquiry;
    struct spot start, spot;
    struct thing goal;
    if (!spot_of_subject(inquiry, &spot, &goal) || !find_start(&traveller, &start))
        return 0;
    if (goal.kind == THING_PLACE && traveller.spot && is_zone(goal.site) &&
        is_in_site(&inquiry->world->geography, *traveller.spot, goal.site)) {
        SAY("answer.place.here", {"place", answer_name(inquiry, answer, goal)});
        return 0;
    }
    const struct thing *means = thing_asked(&inquiry->question, THING_SERVICE);
    struct journey journey = {&traveller,
                              .wish = means                              ? means->name
                                      : shuns_flight(&inquiry->question) ? "foot"
                                                                         : NULL,
                              .continent = goal.kind == THING_PLACE && !goal.site->zone ? goal.site : NULL};
    if (means && !IS_ONE_OF(means->name, "flight", "boat", "zeppelin", "tram", "portal"))
        return 0;
    lay_out(&journey, start, goal, spot);
    const struct node *end = quickest(&journey);
    const char *bar = NULL;

    /* Only the level may be wanting, as for Outland. */
    if (!end && traveller.asker.level < INT8_MAX) {
        traveller.asker.level = INT8_MAX;
        journey = (struct journey){&traveller, .wish = journey.wish, .continent = journey.continent};
        lay_out(&journey, start, goal, spot);
        int least = 0;
        for (const struct node *node = end = quickest(&journey); node && node->from; node = node->from)
            least = MAX(least, node->is_crossed_to ? node->from->leaves->least_level : 0);
        bar = WORDS("answer.route.level", {"level", figure(inquiry, least)});
    }
    if (end)
        tell_steps(&journey, answer, goal, spot, end, bar);
    return 0;
}

int locate_crossing(const struct inquiry *inquiry, struct answer *answer, const char *means)
{
    enum { ONE_PLACE = 400 };

    const struct crossing *best = NULL;
    FOR_EACH (crossing, inquiry->world->crossings)
        if (text_equal(crossing->means, means) && is_open_to_asker(inquiry, crossing) &&
            (is_within(inquiry, crossing->from.spot) || inquiry->within->site == crossing->from.site) &&
            (!best ||
             sight_spot(inquiry, crossing->from.spot).effort < sight_spot(inquiry, best->from.spot).effort))
            best = crossing;
    if (!best)
        return 0;
    string_list goals = {0};
    FOR_EACH (crossing, inquiry->world->crossings)
        if (text_equal(crossing->means, means) && is_open_to_asker(inquiry, crossing) &&
            spot_distance(crossing->from.spot, best->from.spot) < ONE_PLACE)
            LIST_ADD(inquiry->arena, goals, crossing->to.site->name);
    const struct npc *crew = crew_at(inquiry, best->from.spot);
    const char *name = crew ? answer_name(inquiry, answer, npc_thing(crew))
                            : answer_name(inquiry, answer, site_thing(best->from.site));
    SAY(crew ? "answer.crossing.crew" : "answer.crossing", {"means", line_word(inquiry->arena, means)},
        {"way", answer_way(inquiry, answer, name, best->from.spot)},
        {"goals", answer_list(inquiry, goals, "answer.or")}, {"npc", name});
    return 0;
}
