// Pictures made from a name, so that the same name always gets the same one.
import { h, svg } from "./dom.js";

/** @returns {function(Array): *} Picks from a list, by the name and the picks so far. */
function pickerFor(name) {
    let state = 2166136261;
    for (const letter of name) state = Math.imul(state ^ letter.codePointAt(0), 16777619);
    return (options) => {
        state = Math.imul(state ^ (state >>> 16), 2246822507) + 1;
        return options[Math.floor((state >>> 0) / 2 ** 32 * options.length)];
    };
}

// The right half of a face, about x = 0.
const HEADS = [
    "M0 26Q26 24 30 48Q33 66 20 78Q12 90 0 90Z",
    "M0 28L20 28L31 44L27 54L35 60L24 68L27 76L14 80L0 93Z",
    "M0 30Q22 28 26 46Q40 60 33 76Q26 88 0 88Z",
];
const CROWNS = [
    "M18 36Q44 36 40 6Q56 42 26 50Z",
    "M8 30L30 6L31 46Z",
    "M22 42Q40 26 54 32Q46 54 26 56Z",
    "M10 30L17 16L12 5L21 12L25 2L26 16L40 10L34 20L44 22L26 27L22 38Z",
    "M0 10L6 26L15 14L17 31L29 22L26 42L0 40Z",
];
const EYES = ["M5 53L22 44Q21 57 5 53Z", "M7 49a6 6 0 1 0 12 0a6 6 0 1 0-12 0", "M6 48H22Q14 60 6 48Z"];
const JAWS = [
    "M0 70L17 67L13 79L9 72L5 77L0 72Z",
    "M0 76H12Q24 74 24 58Q30 80 12 80H0Z",
    "M0 69Q10 69 18 64Q16 81 0 82V78L4 74L8 77L10 72H0Z",
];

/** The Bounty Office's artist has never seen the creature. */
export function mugshot(name) {
    const pick = pickerFor(name);
    const [head, crown, eye, jaw] = [HEADS, CROWNS, EYES, JAWS].map(pick);
    const mirrored = (shapes) => [1, -1].map((side) => svg("g", { transform: `scale(${side} 1)` }, shapes()));
    return svg("svg.mugshot", { viewBox: "-60 0 120 96", "aria-hidden": "true" },
        mirrored(() => [svg("path.hide", { d: crown }), svg("path.hide", { d: head })]),
        mirrored(() => [
            svg("path.gleam", { d: eye }), svg("path.gleam", { d: jaw }),
            svg("circle.gleam", { cx: 3.5, cy: 62, r: 1.7 }), svg("circle.hide", { cx: 13, cy: 50, r: 1.6 }),
        ]));
}

const FIELDS = ["#8c2a22", "#24497a", "#2c5c38", "#5a3072", "#2b2622"];
const METALS = ["#e3b94f", "#ece4d0"];
const CHARGES = [
    "M4 44L30 20L56 44V56L30 32L4 56Z",
    "M25 4H35V26H56V36H35V73L30 76L25 73V36H4V26H25Z",
    "M4 4H14L56 52V62L50 65L4 14Z",
    "M30 14L46 38L30 62L14 38Z",
    "M4 22Q17 12 30 22T56 22V31Q43 41 30 31T4 31ZM4 43Q17 33 30 43T56 43V52Q43 62 30 52T4 52Z",
];

/** A band's banner. */
export function banner(name) {
    const pick = pickerFor(name);
    return svg("svg.arms", { viewBox: "0 0 60 78", "aria-hidden": "true" },
        svg("path", { d: "M4 4H56V62L30 76L4 62Z", fill: pick(FIELDS) }),
        svg("path", { d: pick(CHARGES), fill: pick(METALS) }),
        svg("path.edge", { d: "M4 4H56V62L30 76L4 62ZM1 4H59" }));
}

/**
 * A shield in the colour of their class, with their initial.
 * @param {{name: string, class: number}} who
 */
export function crest(who) {
    return h("span.crest", { "data-class": who.class, "aria-hidden": "true" }, [...who.name][0]);
}
