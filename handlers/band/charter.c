#include "handlers/band/charter.h"

#include <ctype.h>

enum { LONGEST_GUILD_NAME = 24, FEWEST_FOUNDERS = 2 };

/* The game takes only letters, digits and spaces. NULL if too many are left, even without the first word. */
static const char *guild_name_of(struct arena *arena, const char *band)
{
    struct text name = {.arena = arena};
    for (; *band; band++)
        if (isalnum((unsigned char)*band) || *band == ' ' || *band == '-' || (unsigned char)*band >= 0x80)
            text_add_bytes(&name, *band == '-' ? " " : band, 1);
    const char *whole = text_string(&name), *gap = strchr(whole, ' ');
    const char *fitted = text_characters(whole) > LONGEST_GUILD_NAME && gap ? gap + 1 : whole;
    return text_characters(fitted) <= LONGEST_GUILD_NAME ? fitted : NULL;
}

static const char *charter_of(struct arena *arena, const char *guild)
{
    return arena_printf(arena, "charter %s", guild);
}

bool charter_is_taken_up(struct batch *batch, const char *guild)
{
    const char *charter = charter_of(batch->arena, guild);
    struct value asked =
        text_characters(guild) <= LONGEST_GUILD_NAME ? value_get(batch, charter, 0) : (struct value){0};
    if (asked.number)
        value_set(batch, charter, 0, (struct value){asked.number, "founded"});
    return asked.number != 0;
}

static id_list guildless_among(struct arena *arena, crowd faces, id_list members)
{
    id_list guids = {0};
    FOR_EACH (face, faces)
        if (!face->guild && ids_have(members, face->persona))
            LIST_ADD(arena, guids, guid_of_persona(face->persona));
    return guids;
}

int charter_offer(struct batch *batch, crowd faces, party_list parties)
{
    id_list lineups = {0};
    FOR_EACH (party, parties)
        if (!party->has_human && batch->settings->band_found_guilds)
            LIST_ADD(batch->arena, lineups, party->lineup_id);
    struct rows lasting = {0};
    if (lineups.count)
        TRY(db_query(
            batch->db, batch->arena, &lasting,
            "SELECT id, name FROM hearsay_lineups WHERE id IN (?) AND name IS NOT NULL AND sittings >= ?",
            lineups, 2 * batch->settings->band_sittings));
    FOR_EACH (band, lasting) {
        const char *guild = guild_name_of(batch->arena, row_text(band, 1));
        id_list founders = {0};
        FOR_EACH (party, parties)
            founders = party->lineup_id == row_uint(band, 0)
                           ? guildless_among(batch->arena, faces, party->online)
                           : founders;
        if (!guild || founders.count < FEWEST_FOUNDERS ||
            value_get(batch, charter_of(batch->arena, guild), 0).text ||
            !batch_rested(batch, charter_of(batch->arena, guild), 0, batch->now, DAY))
            continue;
        batch_speak(batch, &(struct event){.at = batch->now},
                    (struct command){COMMAND_CHARTER, (uint32_t)founders.items[0],
                                     .subject = ids_to_text(batch->arena, founders), .text = guild});
        break;
    }
    return 0;
}
