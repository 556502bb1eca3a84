// The chronicle, each character's life, the weekly paper, and the humans on the first page.
import { get, getPage } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { crest } from "../lib/heraldry.js";
import {
    byline, choices, empty, figures, foreign, heading, icon, note, paged, panel, person, series, tag, when,
    withEpithet, withNames,
} from "../lib/parts.js";
import { href, pageIn } from "../lib/route.js";
import { clockTime, description, fromNow, locale, number, phrase, say } from "../lib/words.js";

const ENTRIES = 40;
const ENTRIES_OF_A_LIFE = 16;
const COLUMNS = ["obituaries", "feuds", "band", "corrections"];
const ICONS = {
    kill: "swords", duel: "swords", promotion: "swords", bounty: "purse", loot: "purse", slain: "skull", pvp: "skull",
    wipe: "skull", band: "banner", guild: "banner", cleared: "ear", level: "person", epithet: "person",
    ambush_won: "swords", ambush_lost: "skull", raid_held: "tower", raid_fell: "tower", raid_avenged: "tower",
};

const dayOf = (moment) =>
    new Date(moment).toLocaleDateString(locale, { day: "numeric", month: "long", year: "numeric" });
const hourOf = (moment) => new Date(moment).toLocaleTimeString(locale, { hour: "2-digit", minute: "2-digit" });

function line(entry, time = hourOf) {
    return h("li", { "data-key": `${entry.at} ${entry.text}`, "data-icon": ICONS[entry.kind] },
        icon(ICONS[entry.kind] || "book"), h("p", {}, withNames(entry)), when(entry.at, time));
}

function byDay(entries) {
    return [...new Set(entries.map(({ at }) => dayOf(at)))].map((day) => h("div.day", { "data-key": day },
        h("h3.letterhead", {}, day),
        h("ol.entries", {}, entries.filter(({ at }) => dayOf(at) === day).map((entry) => line(entry)))));
}

const blank = () => empty("book", phrase("site.chronicle.empty"), phrase("site.chronicle.empty.advice"));

/** @type {import("../app.js").Page} */
const chronicle = {
    section: "chronicle",
    refreshSeconds: 30,
    async draw({ route }) {
        const { name, with: other, all } = route.parameters;
        const humans = !all && !name && 1;
        const listing = await getPage("chronicle", route.page, ENTRIES, { name, with: other, humans });
        return [
            name ? heading(phrase("site.chronicle.title"), series([name, other].filter(Boolean).map(person)))
                : heading(phrase("site.chronicle.title"), phrase("site.chronicle.subtitle"),
                    choices(route, "all",
                        [["", phrase("site.chronicle.show.humans")], ["1", phrase("site.chronicle.show.all")]])),
            h("section.panel", {}, h("h2.unseen", {}, phrase("site.chronicle.order")),
                paged(route, listing, byDay, blank())),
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
                    h("p.letterhead", {}, phrase(issue.is_finished ? "site.paper.week" : "site.paper.week.unfinished",
                        { date: dayOf(`${issue.week}T12:00`) }))),
                issue.stories.length ? h("div.stories", {}, issue.stories.map((story) =>
                    h("section", {}, h("h2", {}, foreign(story.headline)), h("p", {}, withNames(story)))))
                    : empty("sheet", phrase("site.paper.empty"), phrase("site.paper.empty.advice")),
                h("div.back-pages", {}, COLUMNS.map((name) => column(issue, name)))),
            h("nav.pager", { "aria-label": phrase("site.paper.pager") },
                turn(issue.earlier, "prev", phrase("site.paper.earlier")),
                turn(issue.later, "next", phrase("site.paper.later"))),
        ];
    },
};

export async function headline() {
    const { name, stories: [lead] } = await get("paper");
    return lead && (() => note(name, href("paper"), icon("sheet"),
        h("p.lead", {}, h("b", {}, foreign(lead.headline)))));
}

// The first page

function whereabouts(who) {
    if (!who.online) return phrase("site.humans.away", { who });
    return tag(who.place ? say("site.humans.in", { place: foreign(who.place) }) : phrase("site.humans.online"), "good");
}

function humanCard(human) {
    return h("li.panel.human", { "data-key": human.name, "data-class": human.class },
        h("div.calling-card", { "data-class": human.class }, crest(human), h("div", {},
            h("h2", {}, withEpithet(person(human.name), human.epithet)),
            byline(description(human), whereabouts(human)))),
        human.latest.length ? h("ol.entries", {}, human.latest.map((entry) => line(entry, fromNow)))
            : h("p.soft", {}, phrase("site.humans.no_news", { who: human })));
}

export async function frontPage() {
    const humans = await get("chronicle/humans", { limit: 12 });
    return humans.length ? h("ul.humans", { "data-key": "humans" }, humans.map(humanCard))
        : empty("person", phrase("site.humans.empty"), phrase("site.humans.empty.advice"));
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
    const [from, to] = [first, last].map(({ at, level }) => phrase("site.life.level", { level, time: clockTime(at) }));
    return h("figure.levels", {},
        levels.length > 1 && svg("svg",
            { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": phrase("site.life.levels", { from, to }) },
            svg("path.ground", { d: `${steps}V${HEIGHT}H${points[0][0]}Z` }), svg("path.climb", { d: steps })),
        h("figcaption.byline", {}, h("span", {}, from), levels.length > 1 && h("span", {}, to)));
}

function ranking(title, { most }, words) {
    return most.length > 0 && panel(title, h("ol.ranking", {}, most.map((row) => h("li", {},
        row.guid ? person(row.name) : row.name ? foreign(row.name) : h("i", {}, phrase("site.life.accidents")),
        words(row)))));
}

const times = (row) =>
    h("span.soft", {}, row.times > 1 ? phrase("site.life.times", { number: row.times }) : phrase("site.life.once"));

export async function lifeOf(route, who) {
    const { name } = who;
    const [life, entries] = await Promise.all([get("chronicle/life", { name }),
        getPage("chronicle", pageIn(route, "life"), ENTRIES_OF_A_LIFE, { name })]);
    const together = (row) => h("a", { href: href("chronicle", { name, with: row.name }) },
        phrase("site.life.stories", { number: row.times }));
    const totals = who.bot ? [ranking(phrase("site.life.humans"), life.humans, together)] : [
        panel(phrase("site.life.totals"), figures([
            [phrase("site.life.trophies"), number(life.trophies.total)],
            [phrase("site.life.deaths"), number(life.deaths.total)],
            [phrase("site.life.wipes"), number(life.wipes.total)],
        ]), life.levels.length > 0 && levelChart(life.levels)),
        ranking(phrase("site.life.prey"), life.trophies, times),
        ranking(phrase("site.life.killers", { who }), life.deaths, times),
        ranking(phrase("site.life.companions"), life.companions, together)];
    return (!who.bot || entries.items.length > 0) && h("div.columns", { "data-key": "life" },
        panel(who.bot ? phrase("site.life.title.bot") : phrase("site.life.title"),
            paged(route, entries, byDay, blank(), "life")),
        h("div.stack", {}, totals));
}

export const pages = { chronicle, paper };
export const link = [
    { path: "chronicle", icon: "book", label: phrase("site.chronicle.link"), rank: 2 },
    { path: "paper", icon: "sheet", label: phrase("site.paper.link"), rank: 4 },
];
