/* What the lexicon of the real world costs, and how long a line takes to tidy and to check. */
#include "sidecar/talk/checker/checker.h"
#include "core/text.h"
#include "sidecar/talk/tidy/tidy.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <time.h>

enum { ROUNDS = 2000 };

static double processor_milliseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* The line passes, so every check runs to its end. */
static void time_a_line(const struct lexicon *lexicon)
{
    static const char reply[] =
        "*scratches his beard* Candles, is it? Brenna Tallow is the one to see, lass. Walk a hundred and twenty "
        "yards north-east, to Harrow Vale. Don't let her overcharge ye, and mind the mud on the way.";
    struct text instructions = {.arena = &test_arena};
    while (instructions.length < 2000)
        text_add(&instructions,
                 "You sound annoyed even when being kind, and drop the start of your sentences. ");
    const struct grounds grounds = {
        .given = "Brenna Tallow sells Tallow Candle, in Harrow Vale, about 120 yards north-east of you.",
        .first_row = "Brenna Tallow",
        .private = instructions.bytes};
    double start = processor_milliseconds();
    for (int round = 0; round < ROUNDS; round++) {
        AUTO_ARENA struct arena arena = {0};
        const char *line = tidy_line(&arena, reply, &(struct voices){.speaker = "Aldric"});
        if (!line)
            give_up("%s", error_message());
        const char *objection = checker_objection(&arena, lexicon, &grounds, line);
        if (objection)
            give_up("the line %s", objection);
    }
    printf("Tidying and checking %zu bytes against %zu of instructions: %.3f ms of CPU\n", strlen(reply),
           instructions.length, (processor_milliseconds() - start) / ROUNDS);
}

int main(void)
{
    isolate_from_real_settings();
    AUTO_DB struct db *db = real_world_if_given();
    if (!db) {
        puts("skipped, since WORLD_DATA is not set: timing the checker");
        return 0;
    }
    struct settings settings = {.realm_data_dir = getenv("WORLD_DATA")};
    must(connection_parse(&test_arena, connection_to(REAL_WORLD), &settings.realm_world_database));
    AUTO_WORLD struct world world = {0};
    must(world_load(&settings, &world));

    double before = megabytes_in_use(), start = processor_milliseconds();
    const struct lexicon *lexicon = lexicon_new(&test_arena, &world);
    printf("The lexicon of %zu names: %.0f ms of CPU, %.1f MB\n",
           world.npcs.count + world.items.count + world.quests.count, processor_milliseconds() - start,
           megabytes_in_use() - before);
    time_a_line(lexicon);
    return 0;
}
