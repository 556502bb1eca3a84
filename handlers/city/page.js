// Cities: which have a snapshot, and who is missing from each or has been moved.
import { get, getPage } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { backTo, byline, empty, figures, foreign, heading, icon, paged, panel, table, tag, when }
    from "../lib/parts.js";
import { href } from "../lib/route.js";
import { capitalised, count, number } from "../lib/words.js";

const CITIES = 100;
const ABSENTEES = 20;
const SIDE = 400;
const MARGIN = 36;
const CROWDED = 300;
const SCALE_YARDS = [1000, 500, 200, 100, 50, 20, 10, 5, 2, 1];

// Shapes, so that colour is not all that tells them apart.
const MARKS = {
    present: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    edited: "M-4-4H4V4H-4Z",
    missing: "M-5-5L5 5M5-5L-5 5",
    conflict: "M0-6L6 5H-6Z",
};
const FATES = { present: "Present", edited: "Moved or edited", missing: "Missing", conflict: "Replaced by a stranger" };
const TAGS = { edited: ["changed", "warn"], missing: ["missing", "bad"], conflict: ["replaced", "warn"] };

const nameOf = (point) => point.name || `Creature ${point.entry}`;

function extent(values) {
    const least = values.reduce((a, b) => Math.min(a, b));
    const most = values.reduce((a, b) => Math.max(a, b));
    return { middle: (least + most) / 2, size: most - least };
}

/** In the game x is north and y is west, so x goes up the page and y to the left. */
function plot(town) {
    const north = extent(town.points.map((point) => point.x));
    const west = extent(town.points.map((point) => point.y));
    const yards = Math.max(north.size, west.size, 10);
    const scale = (SIDE - 2 * MARGIN) / yards;
    const ruler = SCALE_YARDS.find((length) => length <= yards / 3);
    const across = (point) => SIDE / 2 - (point.y - west.middle) * scale;
    const down = (point) => SIDE / 2 - (point.x - north.middle) * scale;
    const mark = (point) => svg(`path.spawn.${point.fate}`, {
        d: MARKS[point.fate],
        transform: `translate(${across(point)} ${down(point)})`
            + (point.fate === "present" && town.points.length > CROWDED ? " scale(0.5)" : ""),
    }, svg("title", {}, `${nameOf(point)} (${point.guid}): ${point.fate}`));
    const absentOnTop = (a, b) => (a.fate !== "present") - (b.fate !== "present");
    return h("figure.paper.map", {},
        svg("svg.plot", { viewBox: `0 0 ${SIDE} ${SIDE}`, role: "img",
            "aria-label": `${count(town.spawns, "spawn")} with north at the top, ${town.missing} of them missing` },
        svg("path.compass", { d: `M${SIDE - 18} 20l5 20l-5-5l-5 5Z` }),
        svg("text", { x: SIDE - 18, y: 16, "text-anchor": "middle" }, "N"),
        svg("path.ruler", { d: `M12 ${SIDE - 16}v5h${ruler * scale}v-5` }),
        svg("text", { x: 18 + ruler * scale, y: SIDE - 10 }, count(ruler, "yard")),
        [...town.points].sort(absentOnTop).map(mark)),
        h("figcaption", {}, Object.entries(FATES).map(([fate, words]) => h("span", {},
            svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": "true" },
                svg(`path.spawn.${fate}`, { d: MARKS[fate] })),
            words))));
}

function absentees(route, points) {
    const absent = points.filter((point) => point.fate !== "present");
    const offset = (route.page - 1) * ABSENTEES;
    const listing = { items: absent.slice(offset, offset + ABSENTEES), hasMore: absent.length > offset + ABSENTEES };
    return paged(route, listing, (items) => [
        table(items, {
            Who: (point) => [foreign(nameOf(point)), byline(`guid ${point.guid}`, point.changes)],
            "Last seen at": (point) => `${Math.round(point.x)}, ${Math.round(point.y)}`,
            Fate: (point) => tag(...TAGS[point.fate]),
        }, (point) => point.guid),
        h("p.byline", {}, h("code", {}, "hearsay city restore NAME"), " brings the missing back, and with ",
            h("code", {}, "--exact"), " the moved and edited too."),
    ], empty("tower", "All present and accounted for.", "Whoever is deleted or moved will be listed here."));
}

function cityCard(town) {
    const name = foreign(capitalised(town.city));
    return h(town.baseline ? "li.calling-card" : "li.calling-card.uncharted", {}, icon("tower"), h("div", {},
        h("p", {}, town.baseline ? h("a.person", { href: href("city", { name: town.city }) }, name) : name),
        town.baseline ? byline(count(town.spawns, "spawn"), when(town.taken_at)) : byline("No snapshot")));
}

/** @type {import("../app.js").Page} */
const cities = {
    section: "admin",
    async draw({ route }) {
        const listing = await getPage("city/list", route.page, CITIES);
        const nothing = empty("tower", "The census taker has not been round.",
            "Count a town while it is whole: `hearsay city snapshot orgrimmar`.");
        return [
            heading("Cities", "Counted while whole, so that they can be put back."),
            paged(route, listing, (items) => [
                !items.some((town) => town.baseline) && nothing,
                h("ul.cards", {}, items.sort((a, b) => !a.baseline - !b.baseline).map(cityCard)),
            ], nothing),
        ];
    },
};

/** @type {import("../app.js").Page} */
const city = {
    section: "admin",
    async draw({ route }) {
        const town = await get("city/plot", { name: route.parameters.name });
        town.points = town.points.map((point) => (point.changes ? { ...point, fate: "edited" } : point));
        return [
            backTo("cities", "All cities"),
            heading(foreign(capitalised(town.city)),
                [`Against snapshot ${town.baseline}, taken `, when(town.taken_at), "."]),
            h("div.halves", {}, town.points.length > 0 && plot(town), panel("Roll call",
                figures([["Spawns", number(town.spawns)], ["Missing", number(town.missing)],
                    ["Changed", number(town.edited)], ["Replaced", number(town.conflicts)]]),
                absentees(route, town.points))),
        ];
    },
};

export const pages = { cities, city };
export const link = { path: "cities", label: "Cities", rank: 70, isForAdmins: true };
