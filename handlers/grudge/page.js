// Grudges, on the rungs of their ladder.
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { byline, empty, foreign, heading, icon, note, paged, panel, person, tag, tally, when } from "../lib/parts.js";
import { href } from "../lib/route.js";
import { count } from "../lib/words.js";

const GRUDGES = 30;
const RUNGS = {
    1: ["I", "It could have been an accident."],
    2: ["II", "It was not an accident."],
    3: ["III", "They know each other's routes."],
    4: ["IV", "Friends have stopped asking."],
    5: ["V", "Practically family."],
};

/** @param {object} grudge From api/grudge/ladder. */
function feud(grudge) {
    return h("li.feud", { "data-key": `${grudge.killer}/${grudge.victim}` },
        h("p", {}, person(grudge.killer), h("span.soft", {}, " killed "), person(grudge.victim)),
        h("p", {}, tally(grudge.kills), grudge.avenged && [" ", tag("avenged", "good")]),
        byline(grudge.last_place && foreign(grudge.last_place), when(grudge.last_at)));
}

function ladder(items) {
    const rungs = [...new Set(items.map((grudge) => grudge.rung))];
    return h("div.ladder", {}, rungs.map((rung) => {
        const here = items.filter((grudge) => grudge.rung === rung);
        const [numeral, remark] = RUNGS[rung] || [rung, ""];
        return h("section.rung", { "data-key": rung, "data-rung": rung },
            h("header", {}, h("span.seal", { "aria-hidden": "true" }, numeral),
                h("h2", {}, here[0].rank), byline(remark)),
            h("ul", {}, here.map(feud)));
    }));
}

/** @type {import("../app.js").Page} */
const grudges = {
    section: "grudges",
    refreshSeconds: 30,
    async draw({ route }) {
        return [
            heading("Grudges", "Each kill is a rung. Few have been seen to climb down."),
            paged(route, await getPage("grudge/ladder", route.page, GRUDGES), ladder,
                empty("swords", "Everyone is getting along. It cannot last.",
                    "One kill between two characters, outside a battleground, makes a Rival.")),
        ];
    },
};

export const pages = { grudges };
export const link = { path: "grudges", icon: "swords", label: "Grudges", rank: 20 };

export const onTheBooks = (counts) => [counts.grudges, count(counts.grudges, "grudge")];

export async function headline() {
    const [worst] = await get("grudge/ladder", { limit: 1 });
    return worst && (() => note("Bad blood", href("grudges"), icon("swords"),
        h("p.lead", {}, person(worst.killer), " is the ", h("b", {}, worst.rank), " of ", person(worst.victim)),
        h("p", {}, tally(worst.kills))));
}

export async function aboutCharacter(route, list) {
    return panel("Grudges", paged(route, await list("grudge/show", "grudges"),
        (items) => h("ul.feuds", {}, items.map(feud)), h("p.soft", {}, "None, so far."), "grudges"));
}
