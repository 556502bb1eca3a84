// The bounty board, and who has lived off it.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mugshot } from "../lib/heraldry.js";
import { byline, choices, coins, empty, foreign, heading, paged, panel, person, when } from "../lib/parts.js";
import { phrase, say } from "../lib/words.js";

const POSTERS = 12;
const SETTLED = 3;
const HUNTERS = 10;

/** @param {object} bounty From api/bounty/list. */
function poster(bounty) {
    const story = {
        open: () => [say("site.bounty.first_killer", { name: person(bounty.first_killer) }), h("br"),
            say("site.bounty.lapses", { when: when(bounty.expires_at) })],
        collected: () => say("site.bounty.claimed",
            { name: person(bounty.collected_by), when: [h("br"), when(bounty.collected_at)] }),
        expired: () => say("site.bounty.lapsed", { when: when(bounty.expires_at) }),
    };
    const wanted = phrase("site.bounty.wanted");
    const grade = phrase(`site.bounty.grade.${bounty.grade.replace(" ", "_")}`);
    return h("article.paper.poster", { "data-key": bounty.id, "data-state": bounty.state },
        h("p.wanted", { "--letters": wanted.length }, wanted),
        h("div.likeness", {}, mugshot(bounty.creature),
            bounty.state !== "open" && h("span.stamp", {}, phrase(`site.bounty.stamp.${bounty.state}`))),
        h("h3", {}, foreign(bounty.creature)),
        byline(phrase("site.bounty.level", { level: bounty.level, grade }), bounty.place && foreign(bounty.place)),
        h("p.reward", {}, h("span.unseen", {}, phrase("site.bounty.reward"), " "), coins(bounty.copper)),
        h("p.small-print", {}, story[bounty.state]()));
}

function hunterList(hunters) {
    if (!hunters.length) {
        return empty("purse", phrase("site.bounty.hunters.empty"), phrase("site.bounty.hunters.empty.advice"));
    }
    return h("ol.hunters", {}, hunters.map((hunter) => h("li", { "data-key": hunter.name },
        h("div", {}, person(hunter.name), byline(phrase("site.bounty.hunters.count", { number: hunter.bounties }))),
        hunter.paid ? coins(hunter.paid) : h("i.soft", {}, phrase("site.bounty.hunters.unpaid")))));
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
            heading(phrase("site.bounty.title"), phrase("site.bounty.subtitle"),
                choices(route, "all", [["", phrase("site.bounty.show.open")], ["1", phrase("site.bounty.show.all")]])),
            h("div.columns", {},
                h("section.stack", {}, h("h2.unseen", {}, phrase("site.bounty.posters")),
                    paged(route, listing, board, empty("purse", phrase("site.bounty.empty"),
                        phrase("site.bounty.empty.advice"))),
                    settled.length > 0 && [h("h2", {}, phrase("site.bounty.settled")), board(settled)]),
                panel(phrase("site.bounty.hunters"), hunterList(hunters))),
        ];
    },
};

export const pages = { bounties };
export const link = { path: "bounties", icon: "purse", label: phrase("site.bounty.link"), rank: 10 };

export const onTheBooks = ({ open_bounties: open }) => [open, phrase("site.bounty.on_the_books", { number: open })];

export async function headline() {
    const [richest] = (await get("bounty/list")).sort((a, b) => b.copper - a.copper);
    return richest && (() => poster(richest));
}
