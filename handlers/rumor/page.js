// Rumors: what is going round, and who told whom.
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import {
    backTo, byline, choices, empty, foreign, heading, icon, meter, note, paged, panel, person, tag, when,
} from "../lib/parts.js";
import { href } from "../lib/route.js";
import { hasTopic, locale, percent, phrase, say } from "../lib/words.js";

const RUMORS = 18;

/** @param {number} confidence From 0 to 1. */
const certainty = (confidence) =>
    h("span.certainty", {}, meter(confidence), phrase("site.rumor.sure", { percent: percent(confidence) }));

/** Both take a list of "number", "place" and "culprit". */
const changedTags = (parts) => parts.map((part) => [tag(phrase(`site.rumor.changed.${part}`), "bad"), " "]);
const wrongTags = (parts) => parts.map((part) => [tag(phrase(`site.rumor.wrong.${part}`), "bad"), " "]);

const believers = (fact) => phrase("site.rumor.believers", { number: fact.believers });

/** By the first word of its kind, so that raid_held and raid_fell are both a raid. */
function kindOf(fact) {
    const topic = `site.rumor.kind.${fact.kind.split("_")[0]}`;
    return { kind: phrase(hasTopic(topic) ? topic : "site.rumor.kind.other") };
}

function scrap(fact) {
    return h("li.paper.scrap", { "data-key": fact.fact },
        h("p.letterhead", {}, phrase("site.rumor.of", kindOf(fact))),
        h("a.quiet-link", { href: href("rumor", { id: fact.fact }) }, h("q", {}, foreign(fact.text))),
        byline(believers(fact), fact.hops > 0 && phrase("site.rumor.hops", { number: fact.hops }),
            when(fact.happened_at)));
}

/** The words of `text`, with those marked that `before` lacks. Not every language has spaces between them. */
function withNewWordsMarked(text, before) {
    const split = (sentence) => [...new Intl.Segmenter(locale, { granularity: "word" }).segment(sentence)];
    const known = new Set(split(before).map(({ segment }) => segment));
    const isNew = (piece) => /[\p{L}\p{N}]/u.test(piece) && !known.has(piece);
    return h("bdi", {}, split(text).map(({ segment }) => (isNew(segment) ? h("mark", {}, segment) : segment)));
}

function branches(nodes, heard, areWitnesses) {
    return h("ul", {}, nodes.map((node) => h("li", {},
        h("div.teller", { "--confidence": node.confidence || 0 },
            h("p", {}, person(node.name), " ",
                node.confidence === null ? h("i", {}, phrase("site.rumor.forgotten")) : certainty(node.confidence),
                " ", areWitnesses && tag(phrase("site.rumor.witness")), changedTags(node.changed)),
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
            heading(phrase("site.rumor.title"), phrase("site.rumor.subtitle"),
                choices(route, "all", [["", phrase("site.rumor.show.current")], ["1", phrase("site.rumor.show.all")]])),
            paged(route, listing, (items) => h("ul.board.scraps", {}, items.map(scrap)),
                empty("ear", phrase("site.rumor.empty"), phrase("site.rumor.empty.advice"))),
        ];
    },
};

/** @type {import("../app.js").Page} */
const rumor = {
    section: "rumors",
    async draw({ route }) {
        const trace = await get("rumor/trace", { id: route.parameters.id });
        return [
            backTo("rumors", phrase("site.rumor.back")),
            heading(phrase("site.rumor.word_of", kindOf(trace)), phrase("site.rumor.key"),
                trace.tree.some(({ zone }) => zone)
                    && h("a", { href: href("map", { rumor: trace.fact }) }, phrase("site.rumor.on_map"))),
            h("div.paper.truth", {}, h("p.letterhead", {}, say("site.rumor.truth", { when: when(trace.happened_at) })),
                h("p.lead", {}, foreign(trace.text))),
            panel(phrase("site.rumor.tree"), trace.tree.length
                ? h("div.tree", {}, branches(trace.tree, trace.text, true))
                : empty("ear", phrase("site.rumor.tree.empty"), phrase("site.rumor.tree.empty.advice"))),
        ];
    },
};

export const pages = { rumors, rumor };
export const link = { path: "rumors", icon: "ear", label: phrase("site.rumor.link"), rank: 50 };

export async function headline() {
    const [loudest] = await get("rumor/list", { limit: 1 });
    return loudest && (() => note(phrase("site.rumor.note"), href("rumor", { id: loudest.fact }), icon("ear"),
        h("p.lead", {}, h("q", {}, foreign(loudest.text))), byline(believers(loudest))));
}

function belief(held) {
    return h("li", { "data-key": held.fact },
        h("p", {}, h("a.quiet-link", { href: href("rumor", { id: held.fact }) }, foreign(held.text)), " ",
            wrongTags(held.wrong)),
        byline(certainty(held.confidence),
            held.hops ? say("site.rumor.heard_from", { name: person(held.told_by) }) : phrase("site.rumor.seen"),
            when(held.happened_at)));
}

function saying(fact) {
    return h("li", { "data-key": fact.fact },
        h("p", {}, h("a.quiet-link", { href: href("rumor", { id: fact.fact }) }, h("q", {}, foreign(fact.text))), " ",
            wrongTags(fact.wrong)),
        byline(believers(fact), when(fact.happened_at)));
}

export async function aboutCharacter(route, list, who) {
    if (!who.bot) {
        return panel(phrase("site.rumor.about"), paged(route, await list("rumor/about", "said"),
            (items) => h("ul.rows.beliefs", {}, items.map(saying)),
            empty("ear", phrase("site.rumor.about.empty"), phrase("site.rumor.about.empty.advice")), "said"));
    }
    return panel(phrase("site.rumor.beliefs"), paged(route, await list("beliefs", "beliefs"),
        (items) => h("ul.rows.beliefs", {}, items.map(belief)),
        empty("ear", phrase("site.rumor.beliefs.empty", { who }), phrase("site.rumor.beliefs.empty.advice")),
        "beliefs"));
}
