#include "knowledge/helpers/notice.h"

#include <inttypes.h>

const char *notice_words(const struct notice *notice, const char *topic, const struct slot *slots)
{
    struct choice choice = {notice->reader->persona, notice->reader->notices + notice->lines.count};
    return line_for(notice->batch->arena, topic, choice, slots);
}

void notice_add_text(struct notice *notice, const char *text)
{
    LIST_ADD(notice->batch->arena, notice->lines,
             (struct notice_line){text, notice->rank, notice->lines.count});
}

void notice_add(struct notice *notice, const char *topic, const struct slot *slots)
{
    notice_add_text(notice, notice_words(notice, topic, slots));
}

void notice_add_remainder(struct notice *notice, size_t rows)
{
    if (rows > NOTICE_ROWS)
        notice_add(notice, "console.more",
                   SLOTS({"number", notice_number(notice, (int64_t)rows - NOTICE_ROWS)}));
}

int notice_only(struct notice *notice, const char *topic)
{
    notice_add(notice, topic, NO_SLOTS);
    return 0;
}

static int by_rank(const void *left, const void *right)
{
    const struct notice_line *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->place, b->place);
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
    LIST_SORT(notice->lines, by_rank);
    if (notice->most_lines)
        notice->lines.count = MIN(notice->lines.count, notice->most_lines);
    FOR_EACH (line, notice->lines)
        text_addf(&text, "%s%s", text.length ? "\n" : "", line->text);
    notice->reader->notices++;
    batch_speak(batch, notice->cause,
                (struct command){.kind = COMMAND_NOTICE,
                                 .target_guid = notice->cause->actor->guid,
                                 .subject = notice->subject,
                                 .links = notice->links,
                                 .text = text_string(&text)});
}
