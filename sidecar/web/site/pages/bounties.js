// The bounty board, and who has lived off it.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mugshot } from "../lib/heraldry.js";
import { byline, choices, coins, empty, foreign, heading, paged, panel, person, when } from "../lib/parts.js";
import { count } from "../lib/words.js";

const POSTERS = 12;
const HUNTERS = 10;

/** @param {object} bounty From api/bounty/list. */
export function poster(bounty) {
    const story = {
        open: () => ["First felled by ", person(bounty.first_killer), ". Lapses ", when(bounty.expires_at), "."],
        collected: () => ["Claimed by ", person(bounty.collected_by), " ", when(bounty.collected_at), "."],
        expired: () => ["Nobody dared. Lapsed ", when(bounty.expires_at), "."],
    };
    return h("article.paper.poster", { "data-key": bounty.id, "data-state": bounty.state },
        h("p.wanted", {}, "Wanted"),
        h("div.likeness", {}, mugshot(bounty.creature), bounty.state !== "open" && h("span.stamp", {}, bounty.state)),
        h("h3", {}, foreign(bounty.creature)),
        byline(`Level ${bounty.level} ${bounty.grade}`, bounty.place && foreign(bounty.place)),
        h("p.reward", {}, h("span.unseen", {}, "Reward: "), coins(bounty.copper)),
        h("p.small-print", {}, story[bounty.state]()));
}

function hunterList(hunters) {
    if (!hunters.length) return empty("purse", "No claims yet.", "Kill something on the board to head this list.");
    return h("ol.hunters", {}, hunters.map((hunter) => h("li", { "data-key": hunter.name },
        h("div", {}, person(hunter.name), byline(count(hunter.bounties, "bounty", "bounties"), when(hunter.last_at))),
        hunter.paid ? coins(hunter.paid) : h("i.soft", {}, "for glory"))));
}

/** @type {import("../app.js").Page} */
export const bounties = {
    section: "bounties",
    refreshSeconds: 15,
    async draw({ route }) {
        const [listing, hunters] = await Promise.all([
            getNewest("bounty/list", route.page, POSTERS, { all: route.parameters.show === "open" ? 0 : 1 }),
            get("bounty/hunters", { limit: HUNTERS }),
        ]);
        const openFirst = (a, b) => (b.state === "open") - (a.state === "open");
        return [
            heading("Bounty board", "Dead, preferably. The Office pays by post.",
                choices(route, "show", [["", "Latest"], ["open", "Still at large"]])),
            h("div.columns", {},
                h("section", {}, h("h2.unseen", {}, "Posters"),
                    paged(route, listing, (items) => h("div.board", {}, items.sort(openFirst).map(poster)),
                        empty("purse", "Nothing but nail holes.",
                            "Kill a rare or an elite, and there will be a price on its head when it comes back."))),
                panel("Top hunters", hunterList(hunters))),
        ];
    },
};
