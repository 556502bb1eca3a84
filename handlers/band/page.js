// Bands: parties that kept coming back.
import { ApiError, get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { banner } from "../lib/heraldry.js";
import { backTo, byline, empty, figures, foreign, heading, icon, paged, panel, person, series, when }
    from "../lib/parts.js";
import { href } from "../lib/route.js";
import { number } from "../lib/words.js";
import { callingCard } from "../lib/cards.js";

const BANDS = 12;
const LARGEST_PAGE = 200;
const MOST_CARDS = 6; // each costs a request, so a raid gets plain names

const record = (lineup) =>
    figures([["Outings", number(lineup.sittings)], ["Kills", number(lineup.kills)], ["Wipes", number(lineup.wipes)]]);

function bandCard(lineup) {
    return h("li.panel.band", { "data-key": lineup.id }, banner(lineup.name),
        h("div", {}, h("h2", {}, h("a", { href: href("band", { id: lineup.id }) }, foreign(lineup.name))),
            h("p", {}, series(lineup.members.map(person))),
            byline(["Last seen ", when(lineup.last_seen)]), record(lineup)));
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
    throw new ApiError(404, "there is no such band");
}

function deed({ kind, text, happened_at: at }) {
    return h("li.deed", {}, icon(kind === "wipe" ? "skull" : "swords"), h("div", {}, foreign(text), byline(when(at))));
}

/** @type {import("../app.js").Page} */
const bands = {
    section: "bands",
    async draw({ route }) {
        return [
            heading("Bands", "They did not choose the names."),
            paged(route, await getNewest("band/list", route.page, BANDS),
                (items) => h("ul.halves", {}, items.map(bandCard)),
                empty("banner", "No banners on the wall.",
                    "Go out with the same party three separate times, and people will start calling you something.")),
        ];
    },
};

/** @type {import("../app.js").Page} */
const band = {
    section: "bands",
    async draw({ route }) {
        const lineup = await get("band/show", { id: route.parameters.id || await idOfBand(route.parameters.name) });
        return [
            backTo("bands", "All bands"),
            h("section.panel.band", {}, banner(lineup.name), h("div", {},
                heading(foreign(lineup.name),
                    ["First seen ", when(lineup.first_seen), ", last ", when(lineup.last_seen), "."]),
                record(lineup))),
            h("div.halves", {},
                panel("Regulars", await regulars(lineup.members)),
                panel("Deeds", lineup.deeds.length
                    ? h("ol.rows", {}, lineup.deeds.reverse().map(deed))
                    : empty("swords", "Mostly walking, so far.", "A rare, a boss or a wipe goes into the annals."))),
        ];
    },
};

export const pages = { bands, band };
export const link = { path: "bands", icon: "banner", label: "Bands", rank: 60 };

export function onCard(who) {
    return (who.bands || []).length > 0 && h("ul.allegiance", {}, who.bands.map((name) =>
        h("li", {}, h("a", { href: href("band", { name }) }, banner(name), foreign(name)))));
}
