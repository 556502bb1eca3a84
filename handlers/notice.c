#include "handlers/notice.h"

#include "core/units.h"

#include <inttypes.h>

bool is_fresh(const struct batch *batch, const struct event *event)
{
    return event->at + batch->settings->feed_speech_expiry > batch->now;
}

const char *notice_words(const struct notice *notice, const char *topic, const struct slot *slots)
{
    struct choice choice = {notice->reader->persona, notice->reader->notices + notice->lines.count};
    return line_for(notice->batch->arena, topic, choice, slots);
}

void notice_add(struct notice *notice, const char *topic, const struct slot *slots)
{
    const char *line = notice_words(notice, topic, slots);
    LIST_ADD(notice->batch->arena, notice->lines, line);
}

const char *notice_number(const struct notice *notice, int64_t number)
{
    return arena_printf(notice->batch->arena, "%" PRId64, number);
}

const char *notice_time_since(const struct notice *notice, int64_t instant)
{
    return line_duration(notice->batch->arena, MAX(notice->cause->at - instant, SECOND));
}

void notice_send(struct notice *notice)
{
    struct batch *batch = notice->batch;
    if (!notice->lines.count || !is_fresh(batch, notice->cause))
        return;
    struct text text = {.arena = batch->arena};
    FOR_EACH (line, notice->lines)
        text_addf(&text, "%s%s", text.length ? "\n" : "", *line);
    notice->reader->notices++;
    LIST_ADD(batch->arena, batch->commands,
             (struct command){.kind = COMMAND_NOTICE,
                              .target_guid = notice->cause->act.who.guid,
                              .subject = notice->subject,
                              .text = text_string(&text),
                              .event_id = notice->cause->id,
                              .expires_at = notice->cause->at + batch->settings->feed_speech_expiry});
}
