/* A raid of the admin's own, beside the shipped ones. */
#include "handlers/raid/raids.h"
#include "knowledge/stories/episode.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    fuzz_settings.raid_folder = fuzz_folder;
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    fuzz_file(arena, "own.json", bytes, length);
    raid_list raids;
    EXPECT(raids_load(arena, &fuzz_settings, &raids) == 0);
    FOR_EACH (raid, raids) {
        if (raid->flaw) {
            EXPECT(*raid->flaw && is_plain_line(raid->flaw, SIZE_MAX));
            continue;
        }
        EXPECT(is_plain_line(raid->town, SIZE_MAX) && raid->hosts.count);
        EXPECT(raid->waves > 0 && raid->wave_size > 0 &&
               raid->waves * raid->wave_size < MOST_STORY_CREATURES);
        FOR_EACH (host, raid->hosts)
            EXPECT(*host->name && is_plain_line(host->name, SIZE_MAX) && host->raiders.count && host->leader);
    }
}
