// Bands: parties that kept coming back.
import { ApiError, get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { banner } from "../lib/heraldry.js";
import { backTo, byline, empty, figures, foreign, heading, icon, paged, panel, person, series, when }
    from "../lib/parts.js";
import { href } from "../lib/route.js";
import { number, phrase, say } from "../lib/words.js";
import { callingCard } from "../lib/cards.js";

const BANDS = 12;
const LARGEST_PAGE = 200;
const MOST_CARDS = 6; // each costs a request, so a raid gets plain names

const record = (lineup) => figures([
    [phrase("site.band.outings"), number(lineup.sittings)],
    [phrase("site.band.kills"), number(lineup.kills)],
    [phrase("site.band.wipes"), number(lineup.wipes)],
]);

function bandCard(lineup) {
    return h("li.panel.band", { "data-key": lineup.id }, banner(lineup.name),
        h("div", {}, h("h2", {}, h("a", { href: href("band", { id: lineup.id }) }, foreign(lineup.name))),
            h("p", {}, series(lineup.members.map(person))),
            byline(say("site.band.last_seen", { when: when(lineup.last_seen) })), record(lineup)));
}

async function regulars(names) {
    if (names.length > MOST_CARDS) return h("p", {}, series(names.map(person)));
    const cardOf = (name) => get("whois", { name }).then(callingCard, () => h("li.calling-card", {}, person(name)));
    return h("ul.cards", {}, await Promise.all(names.map(cardOf)));
}

/** A character's card names their bands, and does not number them. */
async function idOfBand(name) {
    for (let page = 1, hasMore = true; hasMore; page++) {
        const listing = await getNewest("band/list", page, LARGEST_PAGE);
        const found = listing.items.find((lineup) => lineup.name === name);
        if (found) return found.id;
        hasMore = listing.hasMore;
    }
    throw new ApiError(404, phrase("site.band.unknown"));
}

function deed({ kind, text, happened_at: at }) {
    return h("li.deed", {}, icon(kind === "wipe" ? "skull" : "swords"), h("div", {}, foreign(text), byline(when(at))));
}

/** @type {import("../app.js").Page} */
const bands = {
    section: "bands",
    async draw({ route }) {
        return [
            heading(phrase("site.band.title"), phrase("site.band.subtitle")),
            paged(route, await getNewest("band/list", route.page, BANDS),
                (items) => h("ul.halves", {}, items.map(bandCard)),
                empty("banner", phrase("site.band.empty"), phrase("site.band.empty.advice"))),
        ];
    },
};

/** @type {import("../app.js").Page} */
const band = {
    section: "bands",
    async draw({ route }) {
        const lineup = await get("band/show", { id: route.parameters.id || await idOfBand(route.parameters.name) });
        return [
            backTo("bands", phrase("site.band.back")),
            h("section.panel.band", {}, banner(lineup.name), h("div", {},
                heading(foreign(lineup.name),
                    say("site.band.seen", { first: when(lineup.first_seen), last: when(lineup.last_seen) })),
                record(lineup))),
            h("div.halves", {},
                panel(phrase("site.band.regulars"), await regulars(lineup.members)),
                panel(phrase("site.band.deeds"), lineup.deeds.length
                    ? h("ol.rows", {}, lineup.deeds.reverse().map(deed))
                    : empty("swords", phrase("site.band.deeds.empty"), phrase("site.band.deeds.empty.advice")))),
        ];
    },
};

export const pages = { bands, band };
export const link = { path: "bands", icon: "banner", label: phrase("site.band.link"), rank: 60 };

export function onCard(who) {
    return (who.bands || []).length > 0 && h("ul.allegiance", {}, who.bands.map((name) =>
        h("li", {}, h("a", { href: href("band", { name }) }, banner(name), foreign(name)))));
}
