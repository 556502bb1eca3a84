/* Keeps the registry up to date: from events, and from the game's table. */
#include "handlers/roster.h"

#include "handlers/erasure.h"

typedef LIST_OF(const struct character *) cast;

/* Those who acted come last, so that theirs is the last word. */
static cast cast_of(struct arena *arena, const struct event *event)
{
    const struct character *actors[2] = {0};
    if (event->kind == EVENT_KILL) {
        actors[0] = event->kill.credit;
        actors[1] = &event->kill.killer;
    } else if (event->kind == EVENT_DEATH) {
        actors[0] = event->death.by_character;
        actors[1] = &event->death.victim;
    } else if (event->kind != EVENT_CITY) {
        actors[0] = &event->act.who;
    }
    cast everyone = {0};
    FOR_EACH (bystander, event->near)
        LIST_ADD(arena, everyone, bystander);
    for (size_t i = 0; i < COUNT_OF(actors); i++)
        if (actors[i])
            LIST_ADD(arena, everyone, actors[i]);
    return everyone;
}

static int load(struct batch *batch, void *state)
{
    id_list guids = {0};
    struct map listed = {0};
    FOR_EACH (event, batch->events) {
        cast everyone = cast_of(batch->arena, event);
        FOR_EACH (who, everyone) {
            if (!map_get(&listed, KEY((*who)->guid)))
                LIST_ADD(batch->arena, guids, (*who)->guid);
            map_put(batch->arena, &listed, KEY((*who)->guid), event);
        }
    }
    if (!guids.count)
        return 0;
    TRY(registry_load(batch->db, batch->arena, &guids, state));

    id_list doubtful = {0};
    FOR_EACH (event, batch->events) {
        cast everyone = cast_of(batch->arena, event);
        FOR_EACH (who, everyone)
            if (event->kind == EVENT_LOGIN || registry_has_doubts(state, *who))
                LIST_ADD(batch->arena, doubtful, (*who)->guid);
    }
    return registry_ask_game(state, doubtful);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    cast everyone = cast_of(batch->arena, event);
    FOR_EACH (who, everyone)
        registry_see(state, *who, event->at, event->kind == EVENT_LOGIN);
}

static size_t count_upheavals(const struct registry *registry)
{
    return registry->usurped.count + registry->taken_over.count + registry->moves.count;
}

/* A dry run. History is dropped or moved before the other handlers see a batch, so what came earlier under
 * the same guid has to be in the tables by then. */
static int single_out(struct batch *batch, id_list *events)
{
    struct registry registry = {0};
    if (batch->events.count > 1)
        TRY(load(batch, &registry));
    for (size_t i = 0; registry.db && i < batch->events.count; i++) {
        size_t before = count_upheavals(&registry);
        fold(batch, &registry, &batch->events.items[i]);
        if (count_upheavals(&registry) > before)
            LIST_ADD(batch->arena, *events, batch->events.items[i].id);
    }
    return 0;
}

static int forget_everywhere(struct batch *batch, id_list personas)
{
    for (const struct handler *const *handler = handler_registry; *handler && personas.count; handler++)
        if ((*handler)->forget)
            TRY((*handler)->forget(batch, personas));
    return 0;
}

static int move_everywhere(struct batch *batch, struct persona_move move)
{
    for (const struct handler *const *handler = handler_registry; *handler; handler++) {
        for (const struct persona_column *at = (*handler)->persona_columns; at && at->table; at++)
            TRY(db_exec(batch->db, "UPDATE ? SET ? = ? WHERE ? = ?", db_name(at->table), db_name(at->column),
                        move.to, db_name(at->column), move.from));
        if ((*handler)->moved)
            TRY((*handler)->moved(batch, move.to));
    }
    return 0;
}

/* A stranger can reach what is filed under the persona they have taken over, so that cannot wait. */
static int store_registry(struct batch *batch, struct registry *registry)
{
    TRY(forget_everywhere(batch, registry_take_usurped(registry)));
    FOR_EACH (move, registry->moves)
        TRY(move_everywhere(batch, *move));
    TRY(erasure_drop_pending(batch, registry->taken_over));
    return registry_store(registry);
}

static int store(struct batch *batch, void *state)
{
    struct registry *registry = state;
    return registry->residents.count ? store_registry(batch, registry) : 0;
}

int roster_enrol(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                 const struct resident **resident)
{
    struct registry registry;
    TRY(registry_meet(db, arena, who, now, &registry, resident));
    return store_registry(&(struct batch){.db = db, .arena = arena, .now = now}, &registry);
}

/* Everyone's traits are worked out again, since the admin's trait files may have changed. */
static int take_census(struct batch *batch, int64_t feed_time)
{
    struct registry registry;
    TRY(registry_load(batch->db, batch->arena, NULL, &registry));
    TRY(registry_follow_game(&registry, feed_time, batch->settings->identity_deleted_grace));
    FOR_EACH (resident, registry.residents)
        (*resident)->needs_traits = true;
    return store_registry(batch, &registry);
}

static int forget(struct batch *batch, id_list personas)
{
    return db_exec(batch->db, "DELETE FROM hearsay_trait_overrides WHERE persona IN (?)", personas);
}

/* When their grace is over, or at once if registry_enrol has let a stranger in. */
static int forget_departed(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 500 };
    struct rows due;
    TRY(db_query(batch->db, batch->arena, &due,
                 "SELECT persona FROM hearsay_departed LEFT JOIN hearsay_characters c USING (persona)"
                 " WHERE forget_at <= ? OR c.guid IS NOT NULL ORDER BY persona LIMIT ?",
                 db_time(feed_time), (int)STEP));
    id_list gone = {0};
    FOR_EACH (row, due)
        LIST_ADD(batch->arena, gone, row_uint(row, 0));
    TRY(forget_everywhere(batch, gone));
    if (gone.count)
        TRY(db_exec(batch->db, "DELETE FROM hearsay_departed WHERE persona IN (?)", gone));
    return due.count == STEP;
}

static const struct job jobs[] = {
    {.name = "take a census",
     .every_setting = SETTING_NAMED(identity, census_every),
     .run = take_census,
     .waits_for_backlog = true},
    {.name = "forget the departed", .every = MINUTE, .run = forget_departed, .waits_for_backlog = true},
    {0},
};

const struct handler roster_handler = {
    .name = "roster",
    .state_size = sizeof(struct registry),
    .single_out = single_out,
    .load = load,
    .fold = fold,
    .store = store,
    .forget = forget,
    .persona_columns = PERSONA_COLUMNS({"hearsay_trait_overrides", "persona"}),
    .jobs = jobs,
};
