// Whom a character likes, on their page.
import { h } from "../lib/dom.js";
import { byline, empty, paged, panel, person, table } from "../lib/parts.js";

const CAUSES = { from_kills: "kills", from_wipes: "wipes", from_party: "travels", from_talk: "talk" };

const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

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

export async function aboutCharacter(route, list) {
    return panel("Relationships", paged(route, await list("relations", "relations"), relationTable,
        empty("person", "No strong feelings.", "Travel with them, or kill them. Either leaves a mark."), "relations"));
}
