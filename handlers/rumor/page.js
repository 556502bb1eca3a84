// Rumors: what is going round, and who told whom.
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import {
    backTo, byline, choices, empty, foreign, heading, icon, meter, note, paged, panel, person, tag, when,
} from "../lib/parts.js";
import { href } from "../lib/route.js";
import { count, percent } from "../lib/words.js";

const RUMORS = 18;
const KINDS = { pvp: "a killing", promotion: "a grudge", kill: "a hunt", planted: "a tale" };

/** @param {number} confidence From 0 to 1. */
const certainty = (confidence) => h("span.certainty", {}, meter(confidence), `${percent(confidence)} sure`);

/** @param {string[]} changes Of "number", "place" and "culprit". */
const changeTags = (changes, verb) => changes.map((change) => [tag(`${change} ${verb}`, "bad"), " "]);

const kindOf = (fact) => KINDS[fact.kind] || `a ${fact.kind}`;

function scrap(fact) {
    return h("li.paper.scrap", { "data-key": fact.fact },
        h("p.letterhead", {}, `Of ${kindOf(fact)}`),
        h("a.quiet-link", { href: href("rumor", { id: fact.fact }) }, h("q", {}, foreign(fact.text))),
        byline(count(fact.believers, "believer"), fact.hops > 0 && `${count(fact.hops, "mouth")} deep`,
            when(fact.happened_at)));
}

/** The words of `text`, with those marked that `before` lacks. */
function withNewWordsMarked(text, before) {
    const known = new Set(before.split(/\s+/));
    const isNew = (word) => word.trim() && !known.has(word);
    return h("bdi", {}, text.split(/(\s+)/).map((word) => (isNew(word) ? h("mark", {}, word) : word)));
}

function branches(nodes, heard, areWitnesses) {
    return h("ul", {}, nodes.map((node) => h("li", {},
        h("div.teller", { "--confidence": node.confidence || 0 },
            h("p", {}, person(node.name), " ",
                node.confidence === null ? h("i", {}, "has forgotten, or heard better") : certainty(node.confidence),
                " ", areWitnesses && tag("first hand"), changeTags(node.changed, "changed")),
            node.changed.length > 0 && node.text && h("p", {}, h("q", {}, withNewWordsMarked(node.text, heard)))),
        node.told.length > 0 && branches(node.told, node.text || heard, false))));
}

/** @type {import("../app.js").Page} */
const rumors = {
    section: "rumors",
    refreshSeconds: 30,
    async draw({ route }) {
        const listing = await getPage("rumor/list", route.page, RUMORS, { all: route.parameters.all });
        return [
            heading("Rumors", "Each began as the truth. Pick one to see what became of it.",
                choices(route, "all", [["", "Going round"], ["1", "Everything known"]])),
            paged(route, listing, (items) => h("ul.board.scraps", {}, items.map(scrap)),
                empty("ear", "Not a word. Suspicious.",
                    "Do something memorable in front of a bot, or start one: `hearsay rumor plant NAME TEXT`.")),
        ];
    },
};

/** @type {import("../app.js").Page} */
const rumor = {
    section: "rumors",
    async draw({ route }) {
        const trace = await get("rumor/trace", { id: route.parameters.id });
        return [
            backTo("rumors", "All rumors"),
            heading(`Word of ${kindOf(trace)}`, "The fainter the card, the less sure its holder. Changes are marked.",
                trace.tree.some(({ zone }) => zone)
                    && h("a", { href: href("map", { rumor: trace.fact }) }, "On the map")),
            h("div.paper.truth", {}, h("p.letterhead", {}, "What happened, ", when(trace.happened_at)),
                h("p.lead", {}, foreign(trace.text))),
            panel("Who told whom", trace.tree.length
                ? h("div.tree", {}, branches(trace.tree, trace.text, true))
                : empty("ear", "Nobody saw it, or nobody remembers.", "Next time, bring a bot along to watch.")),
        ];
    },
};

export const pages = { rumors, rumor };
export const link = { path: "rumors", icon: "ear", label: "Rumors", rank: 50 };

export async function headline() {
    const [loudest] = await get("rumor/list", { limit: 1 });
    return loudest && (() => note("They say", href("rumor", { id: loudest.fact }), icon("ear"),
        h("p.lead", {}, h("q", {}, foreign(loudest.text))), byline(count(loudest.believers, "believer"))));
}

function belief(held) {
    return h("li", { "data-key": held.fact },
        h("p", {}, h("a.quiet-link", { href: href("rumor", { id: held.fact }) }, foreign(held.text)), " ",
            changeTags(held.wrong, "wrong")),
        byline(certainty(held.confidence), held.hops ? ["from ", person(held.told_by)] : "at first hand",
            when(held.happened_at)));
}

function saying(fact) {
    return h("li", { "data-key": fact.fact },
        h("p", {}, h("a.quiet-link", { href: href("rumor", { id: fact.fact }) }, h("q", {}, foreign(fact.text))), " ",
            changeTags(fact.wrong, "wrong")),
        byline(count(fact.believers, "believer"), when(fact.happened_at)));
}

export async function aboutCharacter(route, list, who) {
    if (!who.bot) {
        return panel("What they say", paged(route, await list("rumor/about", "said"),
            (items) => h("ul.rows.beliefs", {}, items.map(saying)),
            empty("ear", "Not a word, lately.", "Do something memorable in front of a bot."), "said"));
    }
    return panel("Beliefs", paged(route, await list("beliefs", "beliefs"),
        (items) => h("ul.rows.beliefs", {}, items.map(belief)),
        empty("ear", "Has heard nothing worth repeating.",
            "Bots believe what they see and what they are told."),
        "beliefs"));
}
