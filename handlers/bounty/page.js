// The bounty board, and who has lived off it.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mugshot } from "../lib/heraldry.js";
import { byline, choices, coins, empty, foreign, heading, paged, panel, person, when } from "../lib/parts.js";
import { count } from "../lib/words.js";

const POSTERS = 12;
const SETTLED = 3;
const HUNTERS = 10;

/** @param {object} bounty From api/bounty/list. */
function poster(bounty) {
    const story = {
        open: () => ["First felled by ", person(bounty.first_killer), ".", h("br"),
            "Lapses ", when(bounty.expires_at), "."],
        collected: () => ["Claimed by ", person(bounty.collected_by), h("br"), when(bounty.collected_at), "."],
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
        h("div", {}, person(hunter.name), byline(count(hunter.bounties, "bounty", "bounties"))),
        hunter.paid ? coins(hunter.paid) : h("i.soft", {}, "for glory"))));
}

/** @type {import("../app.js").Page} */
const bounties = {
    section: "bounties",
    refreshSeconds: 15,
    async draw({ route }) {
        const showsAll = route.parameters.all === "1";
        const [listing, hunters, latest] = await Promise.all([
            getNewest("bounty/list", route.page, POSTERS, { all: Number(showsAll) }),
            get("bounty/hunters", { limit: HUNTERS }),
            showsAll ? [] : get("bounty/list", { all: 1 }),
        ]);
        const settled = latest.filter((bounty) => bounty.state !== "open").slice(-SETTLED).reverse();
        const board = (items) => h("div.board.posters", {}, items.map(poster));
        return [
            heading("Bounty board", "Dead, preferably. The Office pays by post.",
                choices(route, "all", [["", "At large"], ["1", "Every poster"]])),
            h("div.columns", {},
                h("section.stack", {}, h("h2.unseen", {}, "Posters"),
                    paged(route, listing, board, empty("purse", "Nothing but nail holes.",
                        "Kill a rare or an elite, and there will be a price on its head when it comes back.")),
                    settled.length > 0 && [h("h2", {}, "Lately settled"), board(settled)]),
                panel("Top hunters", hunterList(hunters))),
        ];
    },
};

export const pages = { bounties };
export const link = { path: "bounties", icon: "purse", label: "Bounties", rank: 10 };

export const onTheBooks = ({ open_bounties: open }) => [open, count(open, "open bounty", "open bounties")];

export async function headline() {
    const [richest] = (await get("bounty/list")).sort((a, b) => b.copper - a.copper);
    return richest && (() => poster(richest));
}
