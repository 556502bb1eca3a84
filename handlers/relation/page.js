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

/** What a human feels is their own affair. */
function relationTable(relations, isBot) {
    const causes = (relation) => Object.entries(CAUSES).filter(([key]) => relation[key])
        .map(([key, label]) => `${label} ${signed(relation[key])}`);
    const theirs = (relation) => feeling(relation.their_feeling, relation.their_liking);
    return table(relations, !isBot ? { Who: (relation) => person(relation.name), Feels: theirs } : {
        Toward: (relation) => [person(relation.name), byline(...causes(relation))],
        Feels: (relation) => feeling(relation.feeling, relation.liking),
        "In return": theirs,
    }, (relation) => relation.name);
}

export async function aboutCharacter(route, list, who) {
    return panel("Relationships", paged(route, await list("relations", "relations"),
        (relations) => relationTable(relations, who.bot),
        empty("person", "No strong feelings.", "Travel with them, or kill them. Either leaves a mark."), "relations"));
}
