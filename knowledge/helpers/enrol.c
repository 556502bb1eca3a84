#include "knowledge/helpers/enrol.h"

#include "knowledge/helpers/erasure.h"
#include "pipeline/rewrite.h"

/* A stranger can reach what is filed under the persona they have taken over, so that cannot wait. */
int registry_settle(struct batch *batch, struct registry *registry)
{
    TRY(handlers_forget(batch, registry_take_usurped(registry)));
    FOR_EACH (move, registry->moves)
        TRY(handlers_move(batch, move->from, move->to));
    TRY(erasure_drop_pending(batch, registry->taken_over));
    return registry_store(registry);
}

int enrol(struct batch *batch, const struct character *who, const struct resident **resident)
{
    TRY(rewrites_finish(batch));
    struct registry registry;
    TRY(registry_meet(batch->db, batch->arena, who, batch->now, &registry, resident));
    return registry_settle(batch, &registry);
}
