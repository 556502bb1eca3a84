/* `dialogue list` and the site show a line that the script could not say as dropped. */
#include "sidecar/talk/request_queue.h"
#include "sidecar/talk/views.h"
#include "tests/fixtures/typing.h"

#define OFFLINE "the speaker is offline"

static void given_dropped(int nth)
{
    int64_t id;
    must(db_query_int(db, &id, "SELECT MIN(id) + ? - 1 FROM hearsay_commands", nth));
    must(db_exec(db, "UPDATE hearsay_commands SET state = 'dropped', outcome = ? WHERE id = ?", OFFLINE, id));
}

TEST_EACH(a_reply_whose_speaker_left_is_dropped_and_its_twins_are_not, 2)
{
    if (_i)
        given_model();
    const char *first = whisper("Grub", "hello");
    whisper("Grub", "hello");
    const char *third = whisper("Grub", "hello");
    given_dropped(2);
    ck_assert_str_eq(listed("dialogue list", "state,said,dropped"),
                     format("done|%s|null\ndropped|null|" OFFLINE "\ndone|%s|null", first, third));
    expect_in(listed("dialogue list", "state,outcome,speakers"), "dropped|" OFFLINE "|[\"Grub\"]");
    expect_in(shell("hearsay dialogue list").out, "(dropped: " OFFLINE ")");
}

TEST(the_public_sees_why_and_not_the_words_that_nobody_heard)
{
    given_chat(NOON, "Ann", "say", "hello Grub", "Grub");
    converse_at(NOON);
    given_dropped(1);
    AUTO_JSON json_t *lines = NULL;
    AUTO_CATALOG struct catalog catalog = {0};
    must(dialogue_list(db, (struct view){.is_public = true, .limit = 5}, &catalog));
    must(catalog_whole(&catalog, &lines));
    ck_assert_str_eq(members_of(json_text(&test_arena, lines), "state,said,outcome"),
                     "dropped|null|" OFFLINE);
}

TEST(a_scene_keeps_the_speeches_that_were_heard_with_their_speakers)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {.is_last_round = true};
    begin_scene(&queue);
    given_dropped(2);
    ck_assert_str_eq(listed("dialogue list", "state,speakers,dropped"), "done|[\"A\",\"C\"]|" OFFLINE);
    ck_assert_str_eq(
        listed("dialogue list", "said"),
        query_text(db, "SELECT text FROM hearsay_commands WHERE state <> 'dropped' ORDER BY id"));
    given_dropped(1);
    given_dropped(3);
    ck_assert_str_eq(listed("dialogue list", "state,said"), "dropped|null");
}

TEST(a_scene_ends_as_soon_as_a_player_in_earshot_asks_for_quiet)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    begin_scene(&queue);
    ck_assert_ptr_nonnull(queue.cues);
    typed("quiet");
    must(request_queue_send_cues(&queue, db, queue.cues->at));
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'say'");
}

TEST(a_scene_that_is_cut_short_lists_only_the_speeches_that_were_sent)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    begin_scene(&queue);
    ck_assert_str_eq(listed("dialogue list", "speakers"), "[\"A\"]");
    must(request_queue_send_cues(&queue, db, queue.cues->at));
    ck_assert_str_eq(listed("dialogue list", "speakers"), "[\"A\",\"B\"]");
    ck_assert_str_eq(listed("dialogue list", "said"),
                     query_text(db, "SELECT text FROM hearsay_commands ORDER BY id"));
}
