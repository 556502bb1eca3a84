// One character: who they are, whom they like, what they believe.
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { banner, crest } from "../lib/heraldry.js";
import { backTo, byline, empty, foreign, heading, paged, panel, person, table, when } from "../lib/parts.js";
import { href, pageIn } from "../lib/route.js";
import { capitalised, raceAndClass } from "../lib/words.js";
import { feud } from "./grudges.js";
import { certainty, changeTags } from "./rumors.js";

const ROWS = 12;
const TRAITS = { voice: "Voice", temperament: "Temperament", motivation: "Wants", habit: "Habit" };
const CAUSES = { from_kills: "kills", from_wipes: "wipes", from_party: "travels", from_talk: "talk" };

const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

function card(who) {
    return h("section.panel.portrait", { "data-class": who.class }, crest(who),
        h("div", {}, heading(foreign(who.name), `${raceAndClass(who)} · ${who.archetype}`),
            h("dl.traits", {}, Object.entries(TRAITS).map(([key, label]) =>
                h("div", {}, h("dt", {}, label), h("dd", {}, capitalised(who[key]))))),
            h("blockquote", {}, foreign(who.card))),
        who.bands.length > 0 && h("ul.allegiance", {}, who.bands.map((name) =>
            h("li", {}, h("a", { href: href("band", { name }) }, banner(name), foreign(name))))));
}

function feeling(word, liking) {
    return [`${word} `, h("span.soft", {}, signed(liking)),
        h(liking < 0 ? "span.balance.bad" : "span.balance.good",
            { "aria-hidden": "true", "--share": Math.abs(liking) / 100 })];
}

function relationTable(relations) {
    const causes = (relation) => Object.entries(CAUSES).filter(([key]) => relation[key])
        .map(([key, label]) => `${label} ${signed(relation[key])}`);
    return table(relations, {
        Toward: (relation) => [person(relation.name), byline(...causes(relation))],
        Feels: (relation) => feeling(relation.feeling, relation.liking),
        "In return": (relation) => feeling(relation.their_feeling, relation.their_liking),
    }, (relation) => relation.name);
}

function belief(held) {
    return h("li", { "data-key": held.fact },
        h("p", {}, h("a.quiet-link", { href: href("rumor", { id: held.fact }) }, foreign(held.text)), " ",
            changeTags(held.wrong, "wrong")),
        byline(certainty(held.confidence), held.hops ? ["from ", person(held.told_by)] : "at first hand",
            when(held.happened_at)));
}

/** @type {import("../app.js").Page} */
export const character = {
    section: "characters",
    async draw({ route }) {
        const { name } = route.parameters;
        const who = await get("whois", { name });
        const list = (path, parameter) => getPage(path, pageIn(route, parameter), ROWS, { name });
        const [relations, beliefs, grudges] = await Promise.all([
            list("relations", "relations"), list("beliefs", "beliefs"), list("grudge/show", "grudges"),
        ]);
        return [
            backTo("characters", "All characters"),
            card(who),
            h("div.halves", {},
                h("div.stack", {},
                    panel("Relationships", paged(route, relations, relationTable,
                        empty("person", "No strong feelings.", "Travel with them, or kill them. Either leaves a mark."),
                        "relations")),
                    panel("Grudges", paged(route, grudges, (items) => h("ul.feuds", {}, items.map(feud)),
                        h("p.soft", {}, "None, so far."), "grudges"))),
                panel("Beliefs", paged(route, beliefs, (items) => h("ul.rows.beliefs", {}, items.map(belief)),
                    empty("ear", "Has heard nothing worth repeating.",
                        "Bots believe what they see and what they are told. Humans keep their own counsel."),
                    "beliefs"))),
        ];
    },
};
