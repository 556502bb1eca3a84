#include "handlers/rumor/gossip.h"

#include "core/random.h"
#include "handlers/rumor/talk.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/registry.h"
#include "knowledge/world/peoples.h"

enum circle_kind { PARTY, GUILD, ZONE, CIRCLE_KINDS };

/* How many of each circle a teller thinks of. */
static const int draws[CIRCLE_KINDS] = {[PARTY] = 2, [GUILD] = 1, [ZONE] = 2};

struct meeting {
    const struct face *teller;
    id_list company;
    uint64_t listener; /* 0 if the teller will speak to none of them */
};

typedef LIST_OF(struct meeting) meeting_list;

/* NULL if they are in no such circle. */
static id_list *circle_of(struct arena *arena, struct map *circles, const struct face *face,
                          enum circle_kind kind)
{
    uint64_t ids[CIRCLE_KINDS] = {face->party, face->guild, ((uint64_t)face->map << 32 | face->zone) + 1};
    uint64_t faction = faction_of(race_of_persona(face->persona));
    return ids[kind] ? map_ensure(arena, circles, PAIR_KEY(ids[kind], faction * CIRCLE_KINDS + kind),
                                  sizeof(id_list))
                     : NULL;
}

static id_list company_for(struct arena *arena, struct map *circles, const struct face *teller,
                           uint64_t *seed)
{
    id_list company = {0};
    for (enum circle_kind kind = 0; kind < CIRCLE_KINDS; kind++) {
        const id_list *circle = circle_of(arena, circles, teller, kind);
        for (int draw = 0; circle && circle->count > 1 && draw < draws[kind]; draw++) {
            uint64_t other = circle->items[random_below(seed, (uint32_t)circle->count - 1)];
            LIST_ADD(arena, company, other == teller->persona ? LIST_LAST(*circle) : other);
        }
    }
    return company;
}

static meeting_list plan_meetings(struct arena *arena, crowd bots, size_t budget, uint64_t *seed)
{
    struct map circles = {0};
    FOR_EACH (face, bots) {
        for (enum circle_kind kind = 0; kind < CIRCLE_KINDS; kind++) {
            id_list *circle = circle_of(arena, &circles, face, kind);
            if (circle)
                LIST_ADD(arena, *circle, face->persona);
        }
    }

    meeting_list meetings = {0};
    for (size_t i = 0; i < bots.count && meetings.count < budget; i++) {
        struct face *drawn = &bots.items[i + random_below(seed, (uint32_t)(bots.count - i))], teller = *drawn;
        *drawn = bots.items[i];
        bots.items[i] = teller;
        id_list company = company_for(arena, &circles, &teller, seed);
        if (company.count)
            LIST_ADD(arena, meetings, (struct meeting){.teller = &bots.items[i], .company = company});
    }
    return meetings;
}

/* The better liked, the likelier. Nobody talks to someone they loathe, or listens to them. */
static uint64_t choose_listener(const struct meeting *meeting, const struct map *likings, uint64_t *seed)
{
    uint64_t teller = meeting->teller->persona, chosen = 0;
    uint32_t total = 0;
    FOR_EACH (other, meeting->company) {
        int64_t liking = liking_in(likings, teller, *other);
        if (liking <= LOATHING || liking_in(likings, *other, teller) <= LOATHING)
            continue;
        uint32_t weight = (uint32_t)(liking - LOATHING);
        total += weight;
        if (random_below(seed, total) < weight)
            chosen = *other;
    }
    return chosen;
}

static int load_likings(struct batch *batch, meeting_list meetings, struct map *likings)
{
    struct sql pairs = sql_new(batch->db, batch->arena);
    FOR_EACH (meeting, meetings)
        FOR_EACH (other, meeting->company)
            sql_add_item(&pairs, "(?,?),(?,?)", meeting->teller->persona, *other, *other,
                         meeting->teller->persona);
    return batch->settings->relation_enabled ? likings_load(batch->db, batch->arena, pairs, likings) : 0;
}

int gossip(struct batch *batch, int64_t feed_time)
{
    const struct settings *settings = batch->settings;
    crowd bots;
    int r = crowd_load(batch->db, batch->arena, ONLINE_BOTS, &bots);
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    uint64_t seed = random_mix((uint64_t)settings->rumor_seed, (uint64_t)(feed_time / SECOND));
    meeting_list meetings = plan_meetings(batch->arena, bots, (size_t)settings->rumor_gossip_budget, &seed);
    if (!meetings.count)
        return 0;

    struct map likings = {0};
    id_list tellers = {0}, listeners = {0};
    TRY(load_likings(batch, meetings, &likings));
    FOR_EACH (meeting, meetings) {
        meeting->listener = choose_listener(meeting, &likings, &seed);
        LIST_ADD(batch->arena, tellers, meeting->teller->persona);
        LIST_ADD(batch->arena, listeners, meeting->listener);
    }

    struct talk talk;
    TRY(talk_begin(batch->db, batch->arena, settings, tellers, listeners, &talk));
    talk_skip_stale(&talk, feed_time);
    FOR_EACH (meeting, meetings)
        if (meeting->listener)
            talk_tell(&talk, meeting->teller->persona, quirks_of(meeting->teller->temperament),
                      meeting->listener, 1);
    struct map faces = {0};
    FOR_EACH (face, bots)
        map_put(batch->arena, &faces, KEY(face->persona), face);
    FOR_EACH (belief, talk.learned)
        belief->heard_in = ((const struct face *)map_get(&faces, KEY(belief->holder)))->zone;
    return talk_store(&talk);
}
