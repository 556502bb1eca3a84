/* The sidecar's feed, jobs and director on a clock that is given to it, so that a simulated week takes
 * minutes and repeats exactly. For each time on its input it does all that is due, and answers with a line.
 * See tests/evening. */
#include "knowledge/language/script_words.h"
#include "knowledge/language/texts.h"
#include "pipeline/control.h"
#include "pipeline/settings/load.h"
#include "sidecar/feed/jobs.h"
#include "sidecar/talk/director/director.h"
#include "sidecar/talk/request_queue.h"
#include "tests/support/support.h"

#include <stdio.h>

static void step(struct feed *feed, struct schedule *schedule, struct request_queue *queue, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    must(db_exec(feed->db, "SET timestamp = ?", ((double)now + 0.5) / 1000));
    while (must(feed_step(feed)) || must(jobs_run_due(feed, schedule, now)))
        continue;
    must(request_queue_send_cues(queue, feed->db, now));
    must(presences_load(feed->db, &arena, feed->settings, now, &presences));
    if (feed->settings->director_enabled)
        must(director_round(&(struct cooldowns){feed->db, queue->writer.expiring, feed->settings, now},
                            presences, false));
    must(request_queue_collect(queue, feed->db, now));
    while (queue->writer.drafts)
        must(request_queue_deliver(queue, feed->db, SECOND));
}

int main(void)
{
    struct settings settings;
    must(settings_load(&test_arena, "/dev/null", &settings));
    must(texts_load(settings.text_folder, settings.chat_style, settings.text_language));
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new(&settings);
    AUTO_DB struct db *db = NULL;
    AUTO_SCHEDULE struct schedule schedule = {0};
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    must(db_open(&settings.realm_characters_database, 60, &db));
    must(writer_open(&settings, world_cache, &queue.writer));
    must(control_publish_settings(db, &settings, 0));
    must(script_words_publish(db, 0));
    world_cache_await(world_cache);

    struct feed feed = {db, &settings, world_cache};
    char line[32];
    while (fgets(line, sizeof line, stdin)) {
        step(&feed, &schedule, &queue, strtoll(line, NULL, 10));
        puts("done");
        fflush(stdout);
    }
    return 0;
}
