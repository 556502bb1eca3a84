#include "pool/profile/profile.h"

#include "core/error.h"
#include "pool/profile/sections.h"

#include <math.h>

enum { MOST_LAPS = 10000 };

int read_point(struct node node, pb_point **point)
{
    double axes[3];
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        const json_t *axis = json_array_get(node.json, i);
        if (json_array_size(node.json) != COUNT_OF(axes) || !json_is_number(axis))
            return node_refuse(node, "expected [x, y, z]");
        axes[i] = json_number_value(axis);
        if (axes[i] < -WORLD_EDGE || axes[i] > WORLD_EDGE)
            return node_refuse(node_item(node, i), "the world ends at %g and %g", -WORLD_EDGE, WORLD_EDGE);
    }
    *point = point_new(node.arena, axes[0], axes[1], axes[2]);
    return 0;
}

int read_class(struct node node, const char *name, uint32_t *class_id)
{
    int id;
    if (class_parse(node_echo(node.arena, name), &id) < 0)
        return node_refuse(node, "%s", error_message());
    *class_id = (uint32_t)id;
    return 0;
}

int read_verb(struct node node, const char *const *verbs)
{
    if (!json_is_object(node.json))
        return node_refuse(node, "expected an object such as {\"do\": \"%s\"}", verbs[0]);
    return node_word(node_member(node, "do"), verbs);
}

int require_hunt(struct node node, const struct profile *profile)
{
    return profile->hunt.task ? 0 : node_refuse(node, "there is no bounty without a hunt among the tasks");
}

static int read_faction(struct node node, enum faction *faction)
{
    if (!node.json)
        return 0;
    int index = node_word(node, STRINGS("alliance", "horde"));
    TRY(index);
    *faction = index ? HORDE : ALLIANCE;
    return 0;
}

/* A hunt brings its map, but a point means nothing on a map that is not known beforehand. */
static bool needs_map(const struct profile *profile)
{
    bool has_points = profile->teleport && profile->teleport->to;
    for (size_t i = 0; i < profile->plan->n_stages; i++)
        has_points |= profile->plan->stages[i]->task->at != NULL;
    return has_points || !profile->hunt.task;
}

static int read_top(struct node top, size_t most_bots, struct profile *profile)
{
    pb_plan *plan = profile->plan;
    TRY(node_object(top, STRINGS("roster", "tasks", "map", "about", "faction", "setup", "laps", "together",
                                 "may_lose", "behaviour")));
    struct node about = node_member(top, "about");
    if (about.json && !json_is_string(about.json))
        return node_refuse(about, "expected text");
    struct node map = node_member(top, "map");
    profile->has_map = map.json;
    TRY(node_count(map, 0, UINT16_MAX, &plan->map));
    TRY(read_faction(node_member(top, "faction"), &profile->faction));
    TRY(read_tasks(node_member(top, "tasks"), profile));
    TRY(read_roster(node_member(top, "roster"), most_bots, profile));
    TRY(read_setup(node_member(top, "setup"), profile));
    if (needs_map(profile))
        TRY(node_required(map));

    plan->laps = 1;
    plan->together = profile->party != NULL;
    TRY(node_count(node_member(top, "laps"), 1, MOST_LAPS, &plan->laps));
    if (profile->hunt.task && plan->laps > 1)
        return node_refuse(node_member(top, "laps"), "a bounty is collected once, so a hunt has one lap");
    TRY(node_switch(node_member(top, "together"), &plan->together));
    TRY(node_count(node_member(top, "may_lose"), 0, (int)plan->n_slots - 1, &plan->may_lose));
    TRY(read_behaviour(node_member(top, "behaviour"), plan));
    return profile_check_legs(profile);
}

/* Jansson names only the token, which does not explain the two usual slips. */
static const char *syntax_hint(const json_error_t *error)
{
    if (strstr(error->text, "near '/'") || strstr(error->text, "near '#'"))
        return "; JSON has no comments, but there is \"about\"";
    if (strstr(error->text, "string or '}' expected near '}'") || strstr(error->text, "token near ']'"))
        return "; is there a comma too many before it?";
    return "";
}

int profile_read(struct arena *arena, const char *bytes, size_t length, size_t most_bots,
                 struct profile *profile)
{
    *profile = (struct profile){.plan = PB_NEW(arena, plan__plan)};
    if (length > LARGEST_PROFILE)
        return errorf(-EBADMSG, "it is larger than the limit of %d KiB", LARGEST_PROFILE / 1024);
    json_error_t error;
    json_t *json = json_loadb(bytes, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!json)
        return errorf(-EBADMSG, "line %d, column %d: %s%s", error.line, MAX(error.column, 1),
                      text_plain(arena, error.text), syntax_hint(&error));
    int r = read_top((struct node){arena, json, ""}, most_bots, profile);
    json_decref(json);
    return r;
}

/* The game finds a path over a short way only, so a long one has to be given as a route. */

int profile_check_legs(const struct profile *profile)
{
    const pb_plan *plan = profile->plan;
    const pb_point *home = profile->teleport ? profile->teleport->to : NULL, *from = home;
    const char *whence = "the teleport";
    for (uint32_t lap = 0; lap < MIN(plan->laps, 2U); lap++) {
        for (size_t i = 0; i < plan->n_stages; i++) {
            const pb_stage *stage = plan->stages[i];
            if (stage->task->kind == TASK(REST))
                continue;
            const pb_point *to = stage->goes_home ? home : stage->task->at;
            if (from && to && point_distance(from, to) > LONGEST_LEG)
                return errorf(-EBADMSG,
                              "%s: %.0f yards from %s%s, and a leg is %d at most; add points between",
                              profile->stage_paths.items[i], ceil(point_distance(from, to)), whence,
                              lap ? " of the lap before" : "", LONGEST_LEG);
            from = to;
            whence = profile->stage_paths.items[i];
        }
    }
    return 0;
}
