/* Keeps the registry up to date: from events, and from the game's table. */
#include "handlers/roster/commands.h"
#include "knowledge/helpers/enrol.h"
#include "knowledge/people/registry.h"
#include "pipeline/rewrite.h"

static int load(struct batch *batch, void *state)
{
    id_list guids = {0};
    struct map listed = {0};
    FOR_EACH (event, batch->events) {
        character_pointers everyone = event_cast(batch->arena, event);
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
        character_pointers everyone = event_cast(batch->arena, event);
        FOR_EACH (who, everyone)
            if (event_is(event, "login") || registry_has_doubts(state, *who))
                LIST_ADD(batch->arena, doubtful, (*who)->guid);
    }
    return registry_ask_game(state, doubtful);
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    character_pointers everyone = event_cast(batch->arena, event);
    FOR_EACH (who, everyone)
        registry_see(state, *who, event->at, event_is(event, "login"));
}

/* A dry run. History is dropped or moved before the other handlers see a batch, so what came earlier under
 * the same guid has to be in the tables by then. */
static int single_out(struct batch *batch, id_list *events)
{
    struct registry registry = {0};
    if (batch->events.count > 1)
        TRY(load(batch, &registry));
    for (size_t i = 0; registry.db && i < batch->events.count; i++) {
        registry.usurped.count = registry.taken_over.count = registry.moves.count = 0;
        fold(batch, &registry, &batch->events.items[i]);
        if (registry.usurped.count || registry.taken_over.count || registry.moves.count)
            LIST_ADD(batch->arena, *events, batch->events.items[i].id);
    }
    return 0;
}

static int store(struct batch *batch, void *state)
{
    struct registry *registry = state;
    return registry->residents.count ? registry_settle(batch, registry) : 0;
}

/* Everyone's traits are worked out again, since the admin's trait files may have changed. */
static int take_census(struct batch *batch, int64_t feed_time)
{
    struct registry registry;
    TRY(registry_load(batch->db, batch->arena, NULL, &registry));
    TRY(registry_follow_game(&registry, feed_time, batch->settings->identity_deleted_grace));
    FOR_EACH (resident, registry.residents)
        (*resident)->needs_traits = true;
    return registry_settle(batch, &registry);
}

/* When their grace is over, or at once if registry_enrol has let a stranger in. */
static int forget_departed(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 500 };
    id_list gone = {0};
    TRY(db_query_ids(batch->db, batch->arena, &gone,
                     "SELECT persona FROM hearsay_departed LEFT JOIN hearsay_characters c USING (persona)"
                     " WHERE forget_at <= ? OR c.guid IS NOT NULL ORDER BY persona LIMIT ?",
                     db_time(feed_time), (int)STEP));
    TRY(handlers_forget(batch, gone));
    if (gone.count)
        TRY(db_exec(batch->db, "DELETE FROM hearsay_departed WHERE persona IN (?)", gone));
    return gone.count == STEP;
}

static const struct job jobs[] = {
    {.name = "take a census",
     .every_setting = SETTING_NAMED(identity, census_every),
     .run = take_census,
     .waits_for_backlog = true,
     .is_live_only = true},
    {.name = "forget the departed", .every = MINUTE, .run = forget_departed, .waits_for_backlog = true},
    {0},
};

HANDLER(roster, .stage = STAGE_FIRST, .is_always_on = true, .on = HOOKS({"*", fold}),
        .state_size = sizeof(struct registry), .single_out = single_out, .load = load, .store = store,
        .jobs = jobs, .lookups = roster_lookups, .commands = roster_commands,
        .persona_columns = PERSONA_COLUMNS({"hearsay_trait_overrides", "persona"}));
