#include "handlers/rumor/retelling.h"

#include "core/random.h"

enum { TALLEST_TALE = 1000000000 };

static void inflate(struct story *story, uint64_t *seed)
{
    int64_t grown = story->number + MAX(story->number * (25 + random_below(seed, 76)) / 100, 1);
    /* Nobody exaggerates to the copper. */
    int64_t roundness = 1;
    while (grown / roundness >= 100)
        roundness *= 10;
    story->number = MAX(story->number, MIN(roundup(grown, roundness), (int64_t)TALLEST_TALE));
}

static bool fits_place(const struct belief *told, const struct belief *other)
{
    return told->story.place && other->story.place && !text_equal(told->story.place, other->story.place);
}

/* A character is only mixed up with a character, and a monster with a monster. */
static bool fits_doer(const struct belief *told, const struct belief *other)
{
    const struct named *doer = &told->story.doer, *suspect = &other->story.doer;
    return doer->name && suspect->name && !doer->persona == !suspect->persona &&
           !text_equal(doer->name, suspect->name) && !text_equal(suspect->name, told->fact.object.name);
}

static const struct belief *mix_up(const struct sayable *teller, const struct belief *told,
                                   bool (*fits)(const struct belief *told, const struct belief *other),
                                   uint64_t *seed)
{
    size_t count = teller->beliefs.count, start = random_below(seed, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        const struct belief *other = teller->beliefs.items[(start + i) % count];
        if (!other->fact.secret && fits(told, other))
            return other;
    }
    return told;
}

static struct story distort(const struct sayable *teller, const struct belief *told, struct quirks quirks,
                            uint64_t seed)
{
    struct story story = told->story;
    int roll = (int)random_below(&seed, 100);
    if (roll < quirks.inflates)
        inflate(&story, &seed);
    else if (roll < quirks.inflates + quirks.misplaces)
        story.place = mix_up(teller, told, fits_place, &seed)->story.place;
    else if (roll < quirks.inflates + quirks.misplaces + quirks.misblames)
        story.doer = mix_up(teller, told, fits_doer, &seed)->story.doer;
    return story;
}

struct belief retell(struct arena *arena, const struct settings *settings, const struct sayable *teller,
                     size_t which, struct quirks quirks, uint64_t listener)
{
    const struct belief *told = teller->beliefs.items[which];
    struct belief heard = {.holder = listener,
                           .fact = told->fact,
                           .story = told->story,
                           .hops = told->hops + 1,
                           .confidence = told->confidence * ((double)settings->rumor_trust_percent / 100),
                           .freshness = freshness_of(&told->fact, told->hops + 1)};
    FOR_EACH (earlier, told->lineage)
        LIST_ADD(arena, heard.lineage, *earlier);
    LIST_ADD(arena, heard.lineage, teller->speaker);

    uint64_t seed = random_mix(
        random_mix(random_mix((uint64_t)settings->rumor_seed, told->fact.id), teller->speaker), listener);
    if (settings->rumor_distort && !told->fact.kind->is_quote)
        heard.story = distort(teller, told, quirks, seed);
    return heard;
}
