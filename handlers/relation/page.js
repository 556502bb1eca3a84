// Whom a character likes, on their page.
import { h } from "../lib/dom.js";
import { byline, empty, paged, panel, person, table } from "../lib/parts.js";
import { number, phrase } from "../lib/words.js";

const CAUSES = ["from_kills", "from_wipes", "from_party", "from_talk"];

const signed = (value) => number(value, { signDisplay: "exceptZero" }).replace("-", "−");

function feeling(name, liking, who = {}) {
    return [phrase(`site.relation.feeling.${name}`, { who }), " ", h("span.soft", {}, signed(liking)),
        h(liking < 0 ? "span.balance.bad" : "span.balance.good",
            { "aria-hidden": "true", "--share": Math.abs(liking) / 100 })];
}

/** What a human feels is their own affair. */
function relationTable(relations, who) {
    const causes = (relation) => CAUSES.filter((key) => relation[key])
        .map((key) => phrase(`site.relation.cause.${key}`, { change: signed(relation[key]) }));
    const theirs = (relation) => feeling(relation.their_feeling, relation.their_liking);
    return table(relations, !who.bot ? {
        [phrase("site.relation.who")]: (relation) => person(relation.name),
        [phrase("site.relation.feels")]: theirs,
    } : {
        [phrase("site.relation.toward")]: (relation) => [person(relation.name), byline(...causes(relation))],
        [phrase("site.relation.feels")]: (relation) => feeling(relation.feeling, relation.liking, who),
        [phrase("site.relation.in_return")]: theirs,
    }, (relation) => relation.name);
}

export async function aboutCharacter(route, list, who) {
    return panel(phrase("site.relation.title"), paged(route, await list("relations", "relations"),
        (relations) => relationTable(relations, who),
        empty("person", phrase("site.relation.empty"), phrase("site.relation.empty.advice")), "relations"));
}
