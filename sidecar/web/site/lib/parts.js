// The pieces that several pages are made of.
import { h } from "./dom.js";
import { href, pageIn } from "./route.js";
import { fromNow, locale, number, phrase, say } from "./words.js";

/** @param {string} name One of those in css/parts.css. */
export const icon = (name) => h(`i.icon.${name}`);

/** Text from the game, whose direction must not leak into ours. */
export const foreign = (text) => h("bdi", {}, text);

/** Our own words, with `commands` set as code. */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @param {?string} name A character's; null for one who has left the realm. */
export function person(name) {
    return name ? h("a.person", { href: href("character", { name }) }, foreign(name))
        : h("i", {}, phrase("site.who.gone"));
}

/**
 * @param {Node} name
 * @param {?string} epithet
 * @param {function(string): Node} [draw] Draws the epithet.
 * @returns {Node|Array<string|Node>}
 */
export function withEpithet(name, epithet, draw = foreign) {
    return epithet ? say("site.who.epithet", { name, epithet: draw(epithet) }) : name;
}

// Not between two letters of a word. Chinese has no spaces, so its characters do not count as letters.
const LETTER = "[^\\P{L}\\p{sc=Han}]";
const EDGE = `(?!(?<=${LETTER})${LETTER})`;

/**
 * A sentence in which each of these characters' names is a link.
 * @param {{text: string, names: string[]}} told
 */
export function withNames({ text, names }) {
    const escaped = [...names].sort((a, b) => b.length - a.length)
        .map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    const parts = names.length ? text.split(new RegExp(`${EDGE}(${escaped.join("|")})${EDGE}`, "u")) : [text];
    return h("bdi", {}, parts.map((part, index) => (index % 2 ? person(part) : part)));
}

/**
 * "A, B and C".
 * @param {Array<string|Node>} items
 */
export function series(items) {
    const rest = [...items];
    // By their text, since Spanish picks its "and" by the word that follows.
    return new Intl.ListFormat(locale).formatToParts(items.map((item) => item.textContent || String(item)))
        .map(({ type, value }) => (type === "element" ? rest.shift() : value));
}

/** The items that are there, with dots between them. */
export function byline(...items) {
    return h("p.byline", {}, items.filter(Boolean).map((item, index) => [index > 0 && " · ", item]));
}

/** @param {string} moment ISO 8601. */
export function when(moment, words = fromNow) {
    return h("time", { datetime: moment, title: new Date(moment).toLocaleString(locale) }, words(moment));
}

/** @param {number} copper */
export function coins(copper) {
    const amounts = { gold: Math.floor(copper / 10000), silver: Math.floor(copper / 100) % 100, copper: copper % 100 };
    const shown = Object.entries(amounts).filter(([metal, amount]) => amount || (!copper && metal === "copper"));
    return h("span.coins", {}, shown.map(([metal, amount]) =>
        h("span", {}, number(amount), h(`span.coin.${metal}`,
            { role: "img", "aria-label": phrase(`site.coin.name.${metal}`) }, phrase(`site.coin.letter.${metal}`)))));
}

/** @param {"good"|"warn"|"bad"|"plain"} [tone] */
export const tag = (words, tone = "plain") => h(`span.tag.${tone}`, {}, words);

/** A bar for a figure that the text beside it also gives. */
export function meter(share, tone = "plain") {
    return h(`span.meter.${tone}`, { "aria-hidden": "true", "--share": Math.min(Math.max(share, 0), 1) });
}

export function heading(title, subtitle, ...controls) {
    return h("div.heading", {},
        h("div", {}, h("h1", { tabindex: -1 }, title), subtitle && h("p", {}, subtitle)), controls);
}

export const backTo = (path, words) => h("a.back", { href: href(path) }, words);

/** @param {string} title Also tells it from its neighbours in an update. */
export function panel(title, ...content) {
    return h("section.panel", { "data-key": title }, h("h2", {}, title), content);
}

/** @param {string} advice How to make something happen; see prose(). */
export function empty(iconName, remark, advice) {
    return h("div.empty", {}, icon(iconName), h("p.remark", {}, remark), h("p", {}, prose(advice)));
}

/** @param {Array<[string, *]>} pairs */
export function figures(pairs) {
    return h("dl.figures", {}, pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))));
}

/**
 * Links that each set one parameter.
 * @param {import("./route.js").Route} route
 * @param {Array<[string, string]>} options Values and their labels.
 */
export function choices(route, parameter, options) {
    return h("nav.choices", { "aria-label": phrase("site.list.choices") }, options.map(([value, label]) => h("a", {
        href: href(route.path, { [parameter]: value }),
        "aria-current": (route.parameters[parameter] || "") === value && "true",
    }, label)));
}

/**
 * A list to choose from, which sets one parameter and keeps the others.
 * @param {import("../app.js").Visit} visit
 * @param {Array<[string, string]>} options Values and their labels.
 */
export function chooser(visit, label, parameter, options) {
    const chosen = visit.route.parameters[parameter] || "";
    const choose = ({ target }) => visit.redraw({ ...visit.route.parameters, page: "", [parameter]: target.value });
    return h("label.chooser", { "data-key": parameter }, label, h("select", { change: choose },
        options.map(([value, words]) =>
            h("option", { value, selected: String(value) === chosen && "" }, words))));
}

/**
 * A listing with its pager; or `nothing`, if there is nothing on any page.
 * @param {import("./route.js").Route} route
 * @param {import("./api.js").Listing} listing
 * @param {function(Array): *} draw
 * @param {string} [parameter] Holds the page's number, for a page with several lists.
 */
export function paged(route, listing, draw, nothing, parameter = "page") {
    const page = pageIn(route, parameter);
    if (!listing.items.length && page === 1) return nothing;
    const link = (to, rel, words) => {
        const target = href(route.path, { ...route.parameters, [parameter]: to > 1 && to, turned: parameter });
        return h("a", { href: target, rel, "data-key": rel }, words);
    };
    const label = phrase("site.list.page", { number: page });
    return h("div.paged", { id: `list-${parameter}`, tabindex: -1, role: "group", "aria-label": label },
        listing.items.length ? draw(listing.items)
            : empty("signpost", phrase("site.list.end"), phrase("site.list.end.advice")),
        (page > 1 || listing.hasMore) && h("nav.pager", { "aria-label": phrase("site.list.pager") },
            page > 1 && link(page - 1, "prev", phrase("site.list.previous")),
            h("span", {}, label),
            listing.hasMore && link(page + 1, "next", phrase("site.list.next"))));
}

/**
 * On a phone each row becomes a card, with the headings as labels.
 * @param {Array} rows
 * @param {Object<string, function(*): *>} columns By heading.
 * @param {function(*): *} keyOf
 */
export function table(rows, columns, keyOf) {
    const entries = Object.entries(columns);
    return h("table", {},
        h("thead", {}, h("tr", {}, entries.map(([label]) => h("th", { scope: "col" }, label)))),
        h("tbody", {}, rows.map((row) => h("tr", { "data-key": keyOf(row) },
            entries.map(([label, cell]) => h("td", { "data-label": label }, h("div", {}, cell(row))))))));
}

/** Strokes in fives, as on a cell wall. */
export function tally(kills) {
    const MOST_STROKES = 15;
    const fives = [];
    for (let left = Math.min(kills, MOST_STROKES); left > 0; left -= 5) fives.push(Math.min(left, 5));
    return h("span.tally", {},
        fives.map((strokes) => h(strokes === 5 ? "i.five" : "i", { "--strokes": Math.min(strokes, 4) })),
        phrase("site.tally", { number: kills }));
}

/** A slip of paper on the board of Now. */
export function note(label, path, ...content) {
    return h("article.paper.note", { "data-key": label }, h("h3", {}, h("a", { href: path }, label)), content);
}
