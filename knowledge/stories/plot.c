#include "knowledge/stories/plot.h"

#include "knowledge/stories/narration.h"

/* Well within the least pool.abandon_after, by which the script tells that nobody tends a story. */
#define TENDING_SHOWN (2 * SECOND)

void episode_call_off(struct batch *batch, struct episode *episode, const char *outcome, const char *reason)
{
    if (note_text(episode, "warned") && episode->human.name)
        narrate(batch, episode, &episode->human, "story.over", SLOTS({"about", note_text(episode, "about")}),
                NULL);
    episode_end(episode, outcome, reason, batch->now);
}

bool is_report_of(const struct event *event, const char *news)
{
    return event_is(event, "story") && text_equal(event_text(event, "news"), news);
}

static int hear_event(struct batch *batch, struct episode *episode, const struct event *event)
{
    const struct plot *plot = batch->handler->plot;
    bool is_anothers = event_is(event, "story") && (uint64_t)event_number(event, "story") != episode->id;
    if (is_anothers || !episode->is_live || event->at < episode->started_at)
        return 0;
    if (is_report_of(event, "slow"))
        episode_call_off(batch, episode, "called off", "the world's tick stayed slower than pool.slow_tick");
    else if (is_report_of(event, "unable"))
        episode_call_off(batch, episode, "called off", "the game could not do it; see the server's log");
    else if (is_report_of(event, "restarted"))
        episode_call_off(batch, episode, "called off", "the game was restarted");
    else if (plot->hear)
        return plot->hear(batch, episode, event);
    return 0;
}

int plot_hear(struct batch *batch, void *state)
{
    (void)state;
    const struct plot *plot = batch->handler->plot;
    fact_list facts = batch->facts; /* without those that the episodes add */
    episode_list episodes;
    TRY(episodes_live(batch->db, batch->arena, plot->kind, true, &episodes));
    FOR_EACH (episode, episodes) {
        if (!episode->human.name)
            continue;

        FOR_EACH (event, batch->events)
            TRY(hear_event(batch, episode, event));
        FOR_EACH (fact, facts)
            if (plot->hear_fact && episode->is_live)
                TRY(plot->hear_fact(batch, episode, fact));
        TRY(episode_store(batch, episode));
    }
    return 0;
}

int plot_tend(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    const struct plot *plot = batch->handler->plot;
    episode_list episodes;
    presence_rows present;
    TRY(episodes_live(batch->db, batch->arena, plot->kind, true, &episodes));
    if (!episodes.count)
        return 0;
    TRY(presence_rows_load(batch->db, batch->arena, 0, batch->now, &present));
    FOR_EACH (episode, episodes) {
        int64_t untended_for = plot->is_stormy ? batch->now - episode->tended_at : 0;
        if (llabs(untended_for) >= TENDING_SHOWN)
            episode->tended_at = batch->now;
        /* By then the script has cleared it away, and its warning is stale. */
        if (untended_for >= batch->settings->pool_abandon_after || !episode->human.name)
            episode_call_off(batch, episode, "called off",
                             episode->human.name ? "the sidecar was away" : "its human was deleted");
        else
            TRY(plot->tend(batch, episode, present));
        TRY(episode_store(batch, episode));
    }
    return 0;
}

const struct presence_row *presence_among(presence_rows present, const struct character *human)
{
    FOR_EACH (row, present)
        if (persona_of(row->scene.actor) == persona_of(human))
            return row;
    return NULL;
}

const char *why_not_now(const struct presence_row *presence)
{
    if (!presence)
        return "is not in the game";
    const struct event *scene = &presence->scene;
    const char *busy = event_text(scene, "busy");
    if (scene->place.battleground || scene->place.instance)
        return scene->place.battleground ? "is in a battleground" : "is in a dungeon";
    return text_equal(busy, "flight") ? "is on a flight"
           : text_equal(busy, "away") ? "is away from the keyboard"
           : text_equal(busy, "dead") ? "is dead"
                                      : NULL;
}

int wants_peace(struct db *db, const struct character *human)
{
    int64_t peace;
    TRY(db_query_int(db, &peace, "SELECT peace FROM hearsay_players WHERE persona = ?", persona_of(human)));
    return peace != 0;
}

int check_bots(struct batch *batch, int count)
{
    int64_t hired;
    if (!batch->settings->pool_enabled)
        return errorf(-ESRCH, "pool.enabled is off, and this story needs bots");
    TRY(db_query_int(batch->db, &hired,
                     "SELECT SUM(bots) FROM hearsay_stories WHERE live = TRUE AND troupe <> 'gone'"));
    return hired + count > MOST_STORY_BOTS
               ? errorf(-ESRCH, "stories may have %d bots at once, and have too many of them",
                        MOST_STORY_BOTS)
               : 0;
}
