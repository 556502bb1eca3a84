// The chronicle, each character's life, the weekly paper, and the humans on the first page.
import { get, getPage } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { crest } from "../lib/heraldry.js";
import {
    byline, choices, empty, figures, foreign, heading, icon, note, paged, panel, person, tag, when, withNames,
} from "../lib/parts.js";
import { href, pageIn } from "../lib/route.js";
import { clockTime, count, fromNow, number, raceAndClass } from "../lib/words.js";

const ENTRIES = 40;
const ENTRIES_OF_A_LIFE = 16;
const COLUMNS = ["obituaries", "feuds", "band", "corrections"];
const ICONS = {
    kill: "swords", duel: "swords", promotion: "swords", bounty: "purse", loot: "purse", slain: "skull", pvp: "skull",
    wipe: "skull", band: "banner", guild: "banner", cleared: "ear", level: "person", epithet: "person",
    ambush_won: "swords", ambush_lost: "skull", raid_held: "tower", raid_fell: "tower", raid_avenged: "tower",
};

const dayOf = (moment) =>
    new Date(moment).toLocaleDateString("en-GB", { day: "numeric", month: "long", year: "numeric" });
const hourOf = (moment) => new Date(moment).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });

function line(entry, time = hourOf) {
    return h("li", { "data-key": `${entry.at} ${entry.text}`, "data-icon": ICONS[entry.kind] },
        icon(ICONS[entry.kind] || "book"), h("p", {}, withNames(entry)), when(entry.at, time));
}

function byDay(entries) {
    return [...new Set(entries.map(({ at }) => dayOf(at)))].map((day) => h("div.day", { "data-key": day },
        h("h3.letterhead", {}, day),
        h("ol.entries", {}, entries.filter(({ at }) => dayOf(at) === day).map((entry) => line(entry)))));
}

const blank = () => empty("book", "Nothing is written yet.", "Log in, and kill a rare or lose to one.");

/** @type {import("../app.js").Page} */
const chronicle = {
    section: "chronicle",
    refreshSeconds: 30,
    async draw({ route }) {
        const { name, with: other, all } = route.parameters;
        const humans = !all && !name && 1;
        const listing = await getPage("chronicle", route.page, ENTRIES, { name, with: other, humans });
        return [
            name ? heading("The chronicle", [person(name), other && [" and ", person(other)]])
                : heading("The chronicle", "What the realm will not forget.",
                    choices(route, "all", [["", "Players"], ["1", "Friends and foes too"]])),
            h("section.panel", {}, h("h2.unseen", {}, "Newest first"), paged(route, listing, byDay, blank())),
        ];
    },
};

// The paper

function column(issue, section) {
    return issue[section].length > 0 && h("section", { "data-key": section }, h("h2", {}, issue.titles[section]),
        issue[section].map((item) => h("p", {}, withNames(item))));
}

/** @type {import("../app.js").Page} */
const paper = {
    section: "paper",
    async draw({ route }) {
        const issue = await get("paper", { date: route.parameters.date });
        const turn = (date, rel, words) => date && h("a", { href: href("paper", { date }), rel }, words);
        return [
            h("article.paper.gazette", {},
                h("header", {}, h("h1", { tabindex: -1 }, issue.name),
                    h("p.letterhead", {}, `Week of ${dayOf(`${issue.week}T12:00`)}`,
                        !issue.is_finished && " · so far")),
                issue.stories.length ? h("div.stories", {}, issue.stories.map((story) =>
                    h("section", {}, h("h2", {}, foreign(story.headline)), h("p", {}, withNames(story)))))
                    : empty("sheet", "A slow week.", "Log in, and give the editor something to print."),
                h("div.back-pages", {}, COLUMNS.map((name) => column(issue, name)))),
            h("nav.pager", { "aria-label": "Other weeks" },
                turn(issue.earlier, "prev", "← The week before"), turn(issue.later, "next", "The week after →")),
        ];
    },
};

export async function headline() {
    const { name, stories: [lead] } = await get("paper");
    return lead && (() => note(name, href("paper"), icon("sheet"),
        h("p.lead", {}, h("b", {}, foreign(lead.headline)))));
}

// The first page

function humanCard(human) {
    return h("li.panel.human", { "data-key": human.name, "data-class": human.class },
        h("div.calling-card", { "data-class": human.class }, crest(human), h("div", {},
            h("h2", {}, person(human.name), human.epithet && [" ", foreign(human.epithet)]),
            byline(`Level ${human.level} ${raceAndClass(human)}`,
                human.online ? tag(human.place ? ["in ", foreign(human.place)] : "in the game", "good") : "away"))),
        human.latest.length ? h("ol.entries", {}, human.latest.map((entry) => line(entry, fromNow)))
            : h("p.soft", {}, "Has kept out of the news so far."));
}

export async function frontPage() {
    const humans = await get("chronicle/humans", { limit: 12 });
    return humans.length ? h("ul.humans", { "data-key": "humans" }, humans.map(humanCard))
        : empty("person", "The guest book is blank.", "Log in, and this page is about you.");
}

// A character's page

/** Steps, since a level holds until the next. */
function levelChart(levels) {
    const [WIDTH, HEIGHT] = [600, 130];
    const [first, last] = [levels[0], levels[levels.length - 1]];
    const share = (value, least, most) => (value - least) / (most - least || 1);
    const values = levels.map(({ level }) => level);
    const points = levels.map(({ at, level }) => [
        6 + (WIDTH - 12) * share(Date.parse(at), Date.parse(first.at), Date.parse(last.at)),
        HEIGHT - 10 - (HEIGHT - 18) * share(level, Math.min(...values), Math.max(...values))]);
    const steps = points.map(([x, y], index) => (index ? `H${x}V${y}` : `M${x} ${y}`)).join("");
    const [from, to] = [first, last].map(({ at, level }) => `Level ${level}, ${clockTime(at)}`);
    return h("figure.levels", {},
        levels.length > 1 && svg("svg",
            { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${from} to ${to}` },
            svg("path.ground", { d: `${steps}V${HEIGHT}H${points[0][0]}Z` }), svg("path.climb", { d: steps })),
        h("figcaption.byline", {}, h("span", {}, from), levels.length > 1 && h("span", {}, to)));
}

function ranking(title, { most }, words) {
    return most.length > 0 && panel(title, h("ol.ranking", {}, most.map((row) => h("li", {},
        row.guid ? person(row.name) : row.name ? foreign(row.name) : h("i", {}, "Accidents"), words(row)))));
}

const times = (row) => h("span.soft", {}, row.times > 1 ? `${number(row.times)} times` : "once");

export async function lifeOf(route, who) {
    const { name } = who;
    const [life, entries] = await Promise.all([get("chronicle/life", { name }),
        getPage("chronicle", pageIn(route, "life"), ENTRIES_OF_A_LIFE, { name })]);
    const together = (row) =>
        h("a", { href: href("chronicle", { name, with: row.name }) }, count(row.times, "story", "stories"));
    const totals = who.bot ? [ranking("History with players", life.humans, together)] : [
        panel("So far", figures([["Trophies", life.trophies], ["Deaths", life.deaths], ["Wipes", life.wipes]]
            .map(([label, { total }]) => [label, number(total)])), life.levels.length > 0 && levelChart(life.levels)),
        ranking("Bosses and rares", life.trophies, times), ranking("Killed by", life.deaths, times),
        ranking("Companions", life.companions, together)];
    return (!who.bot || entries.items.length > 0) && h("div.columns", { "data-key": "life" },
        panel(who.bot ? "In the chronicle" : "A life", paged(route, entries, byDay, blank(), "life")),
        h("div.stack", {}, totals));
}

export const pages = { chronicle, paper };
export const link = [
    { path: "chronicle", icon: "book", label: "Chronicle", rank: 2 },
    { path: "paper", icon: "sheet", label: "Paper", rank: 4 },
];
