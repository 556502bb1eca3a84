// Grudges, on the rungs of their ladder.
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { byline, empty, foreign, heading, icon, note, paged, panel, person, tag, tally, when } from "../lib/parts.js";
import { href } from "../lib/route.js";
import { capitalised, phrase, say, word } from "../lib/words.js";

const GRUDGES = 30;
const NUMERALS = ["I", "II", "III", "IV", "V"];

const pairIn = ({ killer, victim }) => ({ killer: person(killer), victim: person(victim) });

/** @param {object} grudge From api/grudge/ladder. */
function feud(grudge) {
    return h("li.feud", { "data-key": `${grudge.killer}/${grudge.victim}` },
        h("p.soft", {}, say("site.grudge.killed", pairIn(grudge))),
        h("p", {}, tally(grudge.kills), grudge.avenged && [" ", tag(phrase("site.grudge.avenged"), "good")]),
        byline(grudge.last_place && foreign(grudge.last_place), when(grudge.last_at)));
}

function ladder(items) {
    const rungs = [...new Set(items.map((grudge) => grudge.rung))];
    return h("div.ladder", {}, rungs.map((rung) => {
        const here = items.filter((grudge) => grudge.rung === rung);
        return h("section.rung", { "data-key": rung, "data-rung": rung },
            h("header", {}, h("span.seal", { "aria-hidden": "true" }, NUMERALS[rung - 1]),
                h("h2", {}, capitalised(word(here[0].rank))), byline(phrase(`site.grudge.rung.${rung}`))),
            h("ul", {}, here.map(feud)));
    }));
}

/** @type {import("../app.js").Page} */
const grudges = {
    section: "grudges",
    refreshSeconds: 30,
    async draw({ route }) {
        return [
            heading(phrase("site.grudge.title"), phrase("site.grudge.subtitle")),
            paged(route, await getPage("grudge/ladder", route.page, GRUDGES), ladder,
                empty("swords", phrase("site.grudge.empty"), phrase("site.grudge.empty.advice"))),
        ];
    },
};

export const pages = { grudges };
export const link = { path: "grudges", icon: "swords", label: phrase("site.grudge.link"), rank: 20 };

export const onTheBooks = ({ grudges: number }) => [number, phrase("site.grudge.on_the_books", { number })];

export async function headline() {
    const [worst] = await get("grudge/ladder", { limit: 1 });
    return worst && (() => note(phrase("site.grudge.note"), href("grudges"), icon("swords"),
        h("p.lead", {}, say("site.grudge.note.text", { ...pairIn(worst), rank: h("b", {}, word(worst.rank)) })),
        h("p", {}, tally(worst.kills))));
}

export async function aboutCharacter(route, list) {
    return panel(phrase("site.grudge.title"), paged(route, await list("grudge/show", "grudges"),
        (items) => h("ul.feuds", {}, items.map(feud)), h("p.soft", {}, phrase("site.grudge.none")), "grudges"));
}
