// The first page: what the handlers have to say of the humans, and the best of the other pages.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gather, offers } from "../lib/offers.js";
import { heading, series } from "../lib/parts.js";
import { phrase, say } from "../lib/words.js";

function summary(counts) {
    const known = Object.fromEntries(Object.entries(counts).map(([key, number]) => [key, number || 0]));
    const entries = offers("onTheBooks").map((read) => read(known));
    if (!entries.some(([number]) => number)) return phrase("site.now.summary.none");
    return say("site.now.summary", { counts: series(entries.map(([, words]) => words)) });
}

/** @type {import("../app.js").Page} */
export const now = {
    section: "",
    refreshSeconds: 20,
    async draw() {
        const [status, leads, notices] = await Promise.all([get("status"), gather("frontPage"), gather("headline")]);
        return [
            heading(phrase("site.now.title"), summary(status.mechanics)),
            leads,
            notices.length > 0 && h("section.board.headlines", { "data-key": "notices" },
                h("h2.unseen", {}, phrase("site.now.notices")), notices.map((draw) => draw())),
        ];
    },
};
