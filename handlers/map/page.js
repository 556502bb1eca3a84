// A continent or a zone, with deaths, bounties and stories, or with the path of one rumor. North is up.
import { get, getOrNone } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { byline, chooser, coins, empty, foreign, heading, panel, when, withNames } from "../lib/parts.js";
import { href } from "../lib/route.js";
import { hasTopic, locale, phrase } from "../lib/words.js";

const DAYS = 30;
const MOST_ENTRIES = 200;
const MOST_LISTED = 6;
const SIZE = 1000; // of the drawing's longer side
const MARGIN = 50;
const DEATHS = ["slain", "pvp", "promotion", "wipe", "ambush_lost"];
const MARKS = {
    death: [phrase("site.map.legend.deaths"), "M-7-7L7 7M7-7L-7 7"],
    bounty: [phrase("site.map.legend.bounties"), "M0-10L8 0L0 10L-8 0Z"],
    story: [phrase("site.map.legend.stories"), "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"],
};

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** Its squares as [x, y] in yards, and a middle that a few strays do not move. */
function readZone(zone, yards) {
    const numbers = zone.squares.split(" ").map((number) => number * yards);
    const squares = numbers.flatMap((x, index) => (index % 2 ? [] : [[x, numbers[index + 1]]]));
    return { ...zone, squares, middle: [0, 1].map((axis) => median(squares.map((square) => square[axis]))) };
}

/** From the game's x, which runs north, and y, which runs west. */
function frameAround(points, leastYards) {
    const [[south, north], [east, west]] = [0, 1].map((axis) => points.reduce(
        ([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])], [Infinity, -Infinity]));
    const scale = (SIZE - 2 * MARGIN) / Math.max(north - south, west - east, leastYards);
    const height = Math.max((north - south) * scale + 2 * MARGIN, SIZE / 2);
    const width = Math.max((west - east) * scale + 2 * MARGIN, SIZE * 0.7);
    const at = ([x, y]) => [width / 2 + ((west + east) / 2 - y) * scale, height / 2 + ((north + south) / 2 - x) * scale]
        .map(Math.round);
    return { width, height, scale, at };
}

/** Round strokes that overlap make one piece of land. */
function land(zones, frame, yards, linkTo) {
    const dots = zones.map((zone) => zone.squares.map((square) => `M${frame.at(square).join(" ")}h0`).join(""));
    const width = Math.max(yards * frame.scale * 3.4, 14);
    return [
        svg("path.coast", { d: dots.join(""), "stroke-width": width + 6 }),
        zones.map((zone, index) => svg("a", { href: linkTo(zone), tabindex: -1, "aria-hidden": "true" },
            svg("path.land", { d: dots[index], "stroke-width": width, "--hue": 35 + (zone.zone * 37) % 90 }))),
    ];
}

/** A name that would run into an earlier one is left out. */
function labels(names, frame) {
    const placed = [];
    return names.map(({ name, point, link }) => {
        const [x, y] = frame.at(point);
        const half = name.replace(/\p{sc=Han}/gu, "xx").length * 4.8; // Chinese characters are twice as wide
        const isInTheWay = (other) => Math.abs(other.y - y) < 20 && Math.abs(other.x - x) < other.half + half;
        if (placed.some(isInTheWay)) return null;
        placed.push({ x, y, half });
        const words = svg("text", { x: Math.min(Math.max(x, half), frame.width - half), y: y - 16 }, name);
        return link ? svg("a", { href: link }, words) : words;
    });
}

function mark({ sort, point, title }, frame) {
    return svg(`path.mark.${sort}`, { d: MARKS[sort][1], transform: `translate(${frame.at(point)})` },
        svg("title", {}, title));
}

function legend() {
    return h("ul.legend", {}, Object.entries(MARKS).map(([sort, [words, d]]) =>
        h("li", {}, svg("svg", { viewBox: "-12 -12 24 24", "aria-hidden": "true" }, svg(`path.mark.${sort}`, { d })),
            words)));
}

/** Each zone that the rumor reached, the first telling there, and how many have it there. */
function journeyOf(trace) {
    const stops = new Map();
    let wave = trace.tree.map((node) => ({ node }));
    while (wave.length) {
        for (const { node, from } of wave.filter(({ node: { zone } }) => zone)) {
            if (!stops.has(node.zone)) stops.set(node.zone, { zone: node.zone, from, text: node.text, believers: 0 });
            stops.get(node.zone).believers += 1;
        }
        wave = wave.flatMap(({ node, from }) => node.told.map((next) => ({ node: next, from: node.zone || from })));
    }
    return [...stops.values()];
}

function trail(stops, zones, frame) {
    const middleOf = (id) => zones.filter(({ zone }) => zone === id).map(({ middle }) => frame.at(middle))[0];
    const legs = stops.filter(({ zone, from }) => middleOf(zone) && middleOf(from)).map(({ zone, from }) => {
        const [[x1, y1], [x2, y2]] = [middleOf(from), middleOf(zone)];
        const bend = [(x1 + x2) / 2 + (y2 - y1) / 6, (y1 + y2) / 2 - (x2 - x1) / 6];
        return svg("path.leg", { d: `M${x1} ${y1}Q${bend} ${x2} ${y2}` });
    });
    return [legs, stops.map(({ zone }, index) => middleOf(zone) && svg("g.stop",
        { transform: `translate(${middleOf(zone)})` }, svg("circle", { r: 14, cy: 6 }),
        svg("text", { y: 12 }, index + 1)))];
}

function journeyList(stops, everyZone) {
    const nameOf = (id) => (everyZone.find(({ zone }) => zone === id) || {}).name || phrase("site.map.journey.nowhere");
    const source = ({ from }) => (from
        ? phrase("site.map.journey.from", { number: stops.findIndex(({ zone }) => zone === from) + 1 })
        : phrase("site.map.journey.seen"));
    return panel(phrase("site.map.journey"), h("ol.rows.journey", {}, stops.map((stop, index) => h("li", {},
        h("b", {}, `${index + 1}. `, foreign(nameOf(stop.zone))),
        (index === 0 || stop.text !== stops[0].text) && stop.text && h("p", {}, h("q", {}, foreign(stop.text))),
        byline(source(stop), phrase("site.map.journey.believers", { number: stop.believers }))))));
}

function newsList(entries, bounties) {
    return [
        panel(phrase("site.map.news"), entries.length ? h("ol.rows", {}, entries.slice(0, MOST_LISTED).map((entry) =>
            h("li", {}, h("p", {}, withNames(entry)), byline(when(entry.at)))))
            : h("p.soft", {}, phrase("site.map.news.none"))),
        bounties.length > 0 && panel(phrase("site.map.wanted"),
            h("ul.rows", {}, bounties.slice(0, MOST_LISTED).map((bounty) =>
                h("li", {}, foreign(bounty.creature), " ", coins(bounty.copper))))),
    ];
}

/** @returns {?string} */
function continentOf({ map, continent }) {
    const topic = `site.map.continent.${map}`;
    return continent && hasTopic(topic) ? phrase(topic, { name: continent }) : continent;
}

function choosers(visit, everyZone, map) {
    const go = { route: { parameters: { ...visit.route.parameters, map: String(map) } }, redraw: visit.redraw };
    const continents = new Map(everyZone.map((zone) =>
        [zone.map, continentOf(zone) || phrase("site.map.unnamed", { id: String(zone.map) })]));
    const zones = everyZone.filter((zone) => zone.map === map && zone.name)
        .sort((a, b) => a.name.localeCompare(b.name, locale)).map(({ zone, name }) => [zone, name]);
    return h("div.filters", { "data-key": map },
        chooser({ ...go, redraw: (chosen) => visit.redraw({ ...chosen, zone: "" }) },
            phrase("site.map.choose.continent"), "map", [...continents]),
        zones.length > 0 && !visit.route.parameters.rumor && chooser(go, phrase("site.map.choose.zone"), "zone",
            [["", phrase("site.map.choose.zone.any")], ...zones]));
}

/** @type {import("../app.js").Page} */
const page = {
    section: "map",
    async draw(visit) {
        const { parameters } = visit.route;
        const [everyZone, entries, trace] = await Promise.all([get("map/zones", { limit: 200 }),
            getOrNone("chronicle", { since: DAYS, limit: MOST_ENTRIES, zone: parameters.zone }),
            parameters.rumor && get("rumor/trace", { id: parameters.rumor })]);
        if (!everyZone.length) {
            return [heading(phrase("site.map.title")),
                empty("signpost", phrase("site.map.empty"), phrase("site.map.empty.advice"))];
        }
        // Unless one is chosen, the continent is where the latest happened.
        const stops = trace ? journeyOf(trace) : [];
        const wanted = [{ zone: Number(parameters.zone) }, { map: parseInt(parameters.map, 10) }, ...stops,
            ...entries.map(({ spot }) => ({ map: spot ? spot.map : NaN })), everyZone[0]];
        const { map, continent } = wanted.map((one) =>
            everyZone.find((zone) => zone.map === one.map || (one.zone && zone.zone === one.zone))).find(Boolean);

        const chart = await get("map/show", { map });
        const allZones = chart.zones.map((zone) => readZone(zone, chart.square_yards));
        const chosen = allZones.find(({ zone }) => zone === Number(parameters.zone));
        const zones = chosen ? [chosen] : allZones;
        const linkTo = ({ zone }) => href("map", { map: String(map), zone });
        const names = chosen ? chosen.places.map(([name, ...point]) => ({ name, point }))
            : zones.filter(({ name }) => name).sort((a, b) => b.squares.length - a.squares.length)
                .map((zone) => ({ name: zone.name, point: zone.middle, link: linkTo(zone) }));
        const here = entries.filter(({ spot }) => spot && spot.map === map);
        const bounties = chart.bounties.filter(({ zone }) => !chosen || zone === chosen.zone);
        const marks = trace ? [] : [
            ...bounties.map(({ x, y, creature }) => ({ sort: "bounty", point: [x, y], title: creature })),
            ...here.map(({ kind, spot, text }) =>
                ({ sort: DEATHS.includes(kind) ? "death" : "story", point: [spot.x, spot.y], title: text })).reverse()];
        // A creature that stands far out at sea is in no zone, and should not shrink the land.
        const framed = zones.filter(({ name }) => name || zones.length === 1);
        const frame = frameAround([...framed.flatMap(({ squares }) => squares), ...marks.map(({ point }) => point)],
            20 * chart.square_yards);
        const title = chosen && chosen.name ? chosen.name : continentOf({ map, continent }) || phrase("site.map.title");
        return [
            heading(foreign(title), trace ? phrase("site.map.rumor") : phrase("site.map.days", { number: DAYS }),
                choosers(visit, everyZone, map)),
            h("div.columns", {},
                h("figure.paper.chart", {},
                    svg("svg", { viewBox: `0 0 ${frame.width} ${frame.height}`, role: "group", "aria-label": title },
                        land(zones, frame, chart.square_yards, linkTo), marks.map((one) => mark(one, frame)),
                        trail(stops, zones, frame), labels(names, frame)),
                    !trace && h("figcaption", {}, legend())),
                h("div.stack", {}, trace ? journeyList(stops, everyZone) : newsList(here, bounties))),
        ];
    },
};

export const pages = { map: page };
export const link = { path: "map", icon: "signpost", label: phrase("site.map.link"), rank: 6 };
