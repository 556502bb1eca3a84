// What bots have said aloud, and on what grounds.
import { getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { byline, empty, foreign, heading, paged, person, tag, when } from "../lib/parts.js";
import { capitalised, number } from "../lib/words.js";

const EXCHANGES = 15;

function bubble(selector, speaker, text) {
    return h(selector, {}, speaker && h("span.speaker", {}, person(speaker)), foreign(text));
}

/** A scene has a line for each turn, and its speakers take turns in order. */
function speech({ said, speakers, state }) {
    if (!said) return h("p.soft", {}, state === "pending" ? "Still finding the words…" : "The moment passed unspoken.");
    return said.split(/\n+/).map((text, turn) => bubble("p.bubble", speakers[turn % speakers.length], text));
}

function grounds(line) {
    const rows = line.rows || [];
    return h("div.grounds", {},
        h("p", {}, line.by_model ? tag("worded by the model", "good") : tag("written line"), " ",
            tag(`${number(line.latency_ms)} ms`),
            line.dropped && [" ", tag(line.said ? "partly dropped" : "dropped", "bad")]),
        rows.length > 0 && [h("h3", {}, "From these rows"), h("ul", {}, rows.map((row) => h("li", {}, foreign(row))))],
        line.rejected
            && [h("h3", {}, "The checker struck out"), h("p.rejected", {}, h("del", {}, foreign(line.rejected)))],
        line.outcome && byline(foreign(capitalised(line.outcome))),
        line.said && line.dropped && byline("The rest was dropped: ", foreign(line.dropped)));
}

function exchange(line) {
    return h("li.panel.exchange", { "data-key": line.id },
        h("div", {},
            h("div.toolbar", {}, h("h2", {}, capitalised(line.purpose)),
                byline(line.kind, line.listener && ["for ", person(line.listener)], when(line.created_at))),
            line.heard && bubble("p.bubble.heard", line.listener, line.heard), speech(line)),
        grounds(line));
}

/** @type {import("../app.js").Page} */
export const dialogue = {
    section: "admin",
    refreshSeconds: 10,
    async draw({ route }) {
        return [
            heading("Dialogue", "Overheard in the open. A model may choose the words, and never the facts."),
            paged(route, await getNewest("dialogue/list", route.page, EXCHANGES),
                (items) => h("ol.stack", {}, items.map(exchange)),
                empty("speech", "You could hear a copper drop.",
                    "Stand idle near two bots, or ask one aloud: `/say where should we quest?`")),
        ];
    },
};
