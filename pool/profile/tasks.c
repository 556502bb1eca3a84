/* Reads the tasks, as the plan's stages. */
#include "core/clock.h"
#include "pool/profile/sections.h"

enum {
    MOST_STAGES = 1000,
    MOST_ENTRIES = 16,
    LAST_ENTRY = (1 << 24) - 1, /* a creature's guid has 24 bits for it */
    LONGEST_CREATURE_NAME = 100,
    ARRIVAL_YARDS = 3,
    CAMP_YARDS = 30,
};

#define WALK_LIMIT (3 * MINUTE)
#define CLEAR_LIMIT (10 * MINUTE)
#define HUNT_LIMIT (15 * MINUTE)
#define REST_GRACE MINUTE
#define LONGEST_REST (12 * HOUR)

struct reading {
    struct profile *profile;
    LIST_OF(pb_stage *) stages;
};

static int add_stage(struct reading *reading, struct node source, pb_task *task)
{
    if (reading->stages.count == MOST_STAGES)
        return node_refuse(source, "a profile has at most %d tasks, counting each point of a route",
                           MOST_STAGES);
    pb_stage *stage = PB_NEW(source.arena, plan__stage);
    stage->task = task;
    stage->goes_home = task->kind == TASK(WALK) && !task->at;
    LIST_ADD(source.arena, reading->stages, stage);
    LIST_ADD(source.arena, reading->profile->stage_paths, source.path);
    return 0;
}

static int add_point(struct reading *reading, struct node point, const pb_task *like)
{
    pb_task *task = pb_copy(point.arena, like);
    TRY(read_point(point, &task->at));
    return add_stage(reading, point, task);
}

static int read_limit(struct node node, pb_task *task, int64_t usual)
{
    task->limit_ms = (uint32_t)usual;
    return node_duration(node_member(node, "limit"), SECOND, DAY, &task->limit_ms);
}

static int read_walking(struct node node, pb_task *task)
{
    task->kind = TASK(WALK);
    task->yards = ARRIVAL_YARDS;
    TRY(node_yards(node_member(node, "yards"), ARRIVAL_YARDS, WIDEST_GROUND, &task->yards));
    return read_limit(node, task, WALK_LIMIT);
}

static int read_walk(struct reading *reading, struct node node, pb_task *task)
{
    TRY(node_object(node, STRINGS("do", "to", "route", "yards", "limit")));
    TRY(read_walking(node, task));
    struct node to = node_member(node, "to"), route = node_member(node, "route");
    if (!to.json == !route.json)
        return node_refuse(node, "expected either \"to\" or \"route\"");
    if (to.json)
        return add_point(reading, to, task);
    TRY(node_list(route, 1, MOST_STAGES, "points"));
    for (size_t i = 0; i < json_array_size(route.json); i++)
        TRY(add_point(reading, node_item(route, i), task));
    return 0;
}

static int read_return(struct reading *reading, struct node node, pb_task *task)
{
    TRY(node_object(node, STRINGS("do", "yards", "limit")));
    TRY(read_walking(node, task));
    return add_stage(reading, node, task);
}

static int read_clear(struct reading *reading, struct node node, pb_task *task)
{
    TRY(node_object(node, STRINGS("do", "at", "yards", "entries", "limit")));
    task->kind = TASK(CLEAR);
    task->yards = CAMP_YARDS;
    TRY(node_yards(node_member(node, "yards"), 1, WIDEST_GROUND, &task->yards));
    TRY(read_limit(node, task, CLEAR_LIMIT));
    struct node entries = node_member(node, "entries");
    if (entries.json)
        TRY(node_list(entries, 1, MOST_ENTRIES, "creature entries"));
    task->n_entries = json_array_size(entries.json);
    task->entries = arena_alloc(node.arena, MOST_ENTRIES * sizeof *task->entries);
    for (size_t i = 0; i < task->n_entries; i++)
        TRY(node_count(node_item(entries, i), 1, LAST_ENTRY, &task->entries[i]));
    return add_point(reading, node_member(node, "at"), task);
}

static int read_hunt(struct reading *reading, struct node node, pb_task *task)
{
    struct hunt *hunt = &reading->profile->hunt;
    TRY(node_object(node, STRINGS("do", "bounty", "limit")));
    if (hunt->task)
        return node_refuse(node, "a profile has one hunt at most, and %s is one", hunt->path);
    *hunt = (struct hunt){.task = task, .path = node.path};
    task->kind = TASK(HUNT);
    struct node bounty = node_member(node, "bounty");
    TRY(json_is_string(bounty.json) ? node_text(bounty, LONGEST_CREATURE_NAME, &hunt->name)
                                    : node_count(bounty, 1, LAST_ENTRY, &hunt->entry));
    TRY(read_limit(node, task, HUNT_LIMIT));
    return add_stage(reading, node, task);
}

static int read_rest(struct reading *reading, struct node node, pb_task *task)
{
    TRY(node_object(node, STRINGS("do", "for", "limit")));
    task->kind = TASK(REST);
    struct node duration = node_member(node, "for");
    TRY(node_required(duration));
    TRY(node_duration(duration, SECOND, LONGEST_REST, &task->duration_ms));
    TRY(read_limit(node, task, task->duration_ms + REST_GRACE));
    if (task->limit_ms <= task->duration_ms)
        return node_refuse(node_member(node, "limit"), "it has to be longer than the rest");
    return add_stage(reading, node, task);
}

int read_tasks(struct node tasks, struct profile *profile)
{
    static const char *const verbs[] = {"walk", "clear", "hunt", "rest", "wait", "return", NULL};
    static int (*const readers[])(struct reading *, struct node, pb_task *) = {
        read_walk, read_clear, read_hunt, read_rest, read_rest, read_return};
    struct reading reading = {.profile = profile};
    TRY(node_list(tasks, 1, MOST_STAGES, "tasks"));
    for (size_t i = 0; i < json_array_size(tasks.json); i++) {
        struct node node = node_item(tasks, i);
        int verb = read_verb(node, verbs);
        TRY(verb);
        TRY(readers[verb](&reading, node, PB_NEW(tasks.arena, communication__task)));
    }
    profile->plan->stages = reading.stages.items;
    profile->plan->n_stages = reading.stages.count;
    return 0;
}
