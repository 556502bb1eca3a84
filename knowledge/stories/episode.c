#include "knowledge/stories/episode.h"

#include "knowledge/people/characters.h"
#include "pipeline/state.h"

#include <inttypes.h>
#include <math.h>

static const char *const troupe_names[] = {"none", "wanted", "coming", "ready", "gone", NULL};

static const char *notes_text(struct arena *arena, const struct episode *episode)
{
    AUTO_JSON json_t *notes = json_object();
    FOR_EACH (note, episode->notes)
        json_object_set_new(notes, note->key, json_string(note->text));
    return json_text(arena, notes);
}

static const char *changeable_parts(struct arena *arena, const struct episode *episode)
{
    AUTO_JSON json_t *parts =
        json_pack("[b I s s s? s?]", episode->is_live, (json_int_t)episode->tended_at, episode->state,
                  notes_text(arena, episode), episode->directions, episode->profile);
    return json_text(arena, parts);
}

static struct episode episode_from_row(struct arena *arena, const struct row *row)
{
    struct episode episode = {.id = row_uint(row, 0),
                              .kind = row_text(row, 1),
                              .town = row_text(row, 3),
                              .is_live = true,
                              .state = row_text(row, 4),
                              .started_at = row_time(row, 5),
                              .stepped_at = row_time(row, 6),
                              .tended_at = row_time(row, 7),
                              .directions = row_text(row, 9),
                              .profile = row_text(row, 10),
                              .bots = (int)row_int(row, 11),
                              .troupe = (enum troupe)strings_index(troupe_names, row_text(row, 12)),
                              .troupe_note = row_text(row, 13)};
    AUTO_JSON json_t *notes = json_loads(row_text(row, 8), 0, NULL);
    const char *key;
    json_t *text;
    json_object_foreach (notes, key, text)
        note_set(arena, &episode, arena_strdup(arena, key), json_string_value(text));
    episode.as_loaded = changeable_parts(arena, &episode);
    return episode;
}

int episodes_live(struct db *db, struct arena *arena, const char *kind, bool locks, episode_list *episodes)
{
    struct rows rows;
    struct sql locking = sql_new(db, arena);
    sql_add(&locking, locks ? "FOR UPDATE" : "");
    TRY(db_query(db, arena, &rows,
                 "SELECT id, kind, human, town, state, started_at, stepped_at, tended_at, notes, directions,"
                 " profile, bots, troupe, troupe_note FROM hearsay_stories FORCE INDEX (by_live)"
                 " WHERE live = TRUE AND kind = COALESCE(?, kind) ORDER BY id ?",
                 kind, locking));
    *episodes = (episode_list){0};
    FOR_EACH (row, rows) {
        /* Not by a join, which would lock the character's row too. */
        struct rows human;
        struct episode episode = episode_from_row(arena, row);
        TRY(db_query(db, arena, &human, "SELECT name, level FROM hearsay_characters WHERE persona = ?",
                     row_uint(row, 2)));
        episode.human = character_of_persona(row_uint(row, 2), human.count ? row_text(human.items, 0) : NULL);
        episode.human.level = human.count ? (int)row_int(human.items, 1) : 0;
        LIST_ADD(arena, *episodes, episode);
    }
    return 0;
}

static int insert(struct batch *batch, struct episode *episode)
{
    int64_t in_use;
    TRY(db_query_int(batch->db, &in_use, "SELECT MAX(id) FROM hearsay_stories"));
    TRY(state_take_ids(batch->db, "story.last_id", in_use, 1, &episode->id));
    struct db_value now = db_time(batch->now);
    return db_exec(batch->db,
                   "INSERT INTO hearsay_stories (id, kind, human, town, live, state, started_at, stepped_at,"
                   " tended_at, notes) VALUES (?, ?, ?, ?, TRUE, '', ?, ?, ?, '{}')",
                   episode->id, episode->kind, persona_of(&episode->human), episode->town, now, now, now);
}

int episode_store(struct batch *batch, struct episode *episode)
{
    enum { LONGEST_REASON = 255 };
    if (!episode->id)
        TRY(insert(batch, episode));
    else if (text_equal(episode->as_loaded, changeable_parts(batch->arena, episode)))
        return 0;
    return db_exec(
        batch->db,
        "UPDATE hearsay_stories SET live = ?, state = ?, reason = ?, stepped_at = ?, tended_at = ?, notes = ?,"
        " directions = ?, profile = ?, bots = ?, troupe = ? WHERE id = ?",
        episode->is_live, episode->state,
        episode->reason ? text_cut(text_plain(batch->arena, episode->reason), LONGEST_REASON) : NULL,
        db_time(episode->stepped_at), db_time(episode->tended_at), notes_text(batch->arena, episode),
        episode->directions, episode->profile, episode->bots, troupe_names[episode->troupe], episode->id);
}

int episode_last_began(struct batch *batch, const struct character *human, const char *kind, const char *note,
                       int64_t *at)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT started_at FROM hearsay_stories WHERE human = ? AND kind = ?"
                 " AND JSON_EXTRACT(notes, ?) IS NOT NULL ORDER BY started_at DESC LIMIT 1",
                 persona_of(human), kind, note ? arena_printf(batch->arena, "$.%s", note) : "$"));
    *at = rows.count ? row_time(rows.items, 0) : NEVER;
    return 0;
}

void episode_step(struct episode *episode, const char *state, int64_t at)
{
    episode->state = state;
    episode->stepped_at = at;
}

void episode_end(struct episode *episode, const char *outcome, const char *reason, int64_t at)
{
    episode_step(episode, outcome, at);
    episode->is_live = false;
    episode->reason = reason;
    episode->directions = episode->profile = NULL;
}

void episode_hire(struct arena *arena, struct episode *episode, json_t *profile)
{
    AUTO_JSON json_t *taken = profile;
    episode->profile = taken ? json_text(arena, taken) : NULL;
    episode->troupe = taken ? TROUPE_WANTED : episode->troupe;
}

json_t *profile_point(struct spot spot)
{
    return json_pack("[f, f, f]", (double)spot.x, (double)spot.y, (double)spot.z);
}

/* The height is rounded up, or whoever is put there might fall through the ground. */
const char *direction_spot(struct arena *arena, struct spot spot)
{
    return arena_printf(arena, "%u %ld %ld %ld", spot.map, lroundf(spot.x), lroundf(spot.y),
                        lroundf(ceilf(spot.z)));
}

struct spot spot_of_direction(const char *text)
{
    long numbers[4] = {0};
    for (size_t i = 0; text && i < COUNT_OF(numbers); i++) {
        char *rest;
        numbers[i] = strtol(text, &rest, 10);
        text = rest;
    }
    return (struct spot){(float)numbers[1], (float)numbers[2], (float)numbers[3], (uint16_t)numbers[0]};
}

const char *note_text(const struct episode *episode, const char *key)
{
    FOR_EACH (note, episode->notes)
        if (text_equal(note->key, key))
            return note->text;
    return NULL;
}

int64_t note_number(const struct episode *episode, const char *key)
{
    const char *text = note_text(episode, key);
    return text ? strtoll(text, NULL, 10) : 0;
}

void note_set(struct arena *arena, struct episode *episode, const char *key, const char *text)
{
    struct note *note = NULL;
    FOR_EACH (known, episode->notes)
        note = text_equal(known->key, key) ? known : note;
    if (note)
        note->text = text ? arena_strdup(arena, text) : NULL;
    else if (text)
        LIST_ADD(arena, episode->notes, (struct note){key, arena_strdup(arena, text)});
}

void note_set_number(struct arena *arena, struct episode *episode, const char *key, int64_t number)
{
    note_set(arena, episode, key, arena_printf(arena, "%" PRId64, number));
}

void note_set_bot(struct arena *arena, struct episode *episode, const char *key, const struct character *bot)
{
    note_set(arena, episode, key, arena_printf(arena, "%" PRIu64 " %s", persona_of(bot), bot->name));
}

struct character note_bot(const struct episode *episode, const char *key)
{
    const char *text = note_text(episode, key), *gap = text ? strchr(text, ' ') : NULL;
    struct character bot = character_of_persona((uint64_t)note_number(episode, key), gap ? gap + 1 : "");
    bot.bot = true;
    return bot;
}

int episodes_describe(struct db *db, uint64_t id, int64_t limit, json_t **rows)
{
    return db_query_json(
        db, rows,
        "SELECT s.id, kind, c.name AS human, JSON_UNQUOTE(JSON_EXTRACT(notes, '$.about')) AS about, live, state,"
        " reason, started_at FROM ((SELECT id FROM hearsay_stories WHERE ? = 0 ORDER BY id DESC LIMIT ?)"
        " UNION (SELECT id FROM hearsay_stories WHERE ? = 0 AND live = TRUE) UNION (SELECT ?)) AS shown"
        " STRAIGHT_JOIN hearsay_stories s ON s.id = shown.id"
        " LEFT JOIN hearsay_characters c ON c.persona = s.human ORDER BY s.id DESC",
        id, limit, id, id);
}

id_list episode_damage(struct arena *arena, const struct episode *episode)
{
    id_list spawns = {0};
    for (char *rest = episode->directions ? arena_strdup(arena, episode->directions) : NULL; rest;) {
        const char *numbers = after_prefix(strsep(&rest, "\n"), "gone ");
        if (numbers)
            LIST_ADD(arena, spawns, strtoull(numbers, NULL, 10));
    }
    return spawns;
}
