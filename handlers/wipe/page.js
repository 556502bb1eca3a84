// Wipes: the list, and each one's timeline and reports.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import {
    backTo, byline, empty, figures, foreign, heading, icon, meter, note, paged, panel, person, series, tag, when,
} from "../lib/parts.js";
import { href } from "../lib/route.js";
import { measure, phrase, say } from "../lib/words.js";

const WIPES = 12;

const placeOf = (incident) => foreign(incident.place || phrase("site.wipe.zone", { id: String(incident.zone) }));
const killersOf = ({ killers }) => series(killers.map(foreign));

function headstone(incident) {
    const { victims, killers } = incident;
    return h("li.headstone", { "data-key": incident.id }, icon("skull"),
        h("h2", {}, h("a", { href: href("wipe", { id: incident.id }) }, placeOf(incident))),
        h("p.epitaph", {},
            say("site.wipe.here_lie", { victims: h("span", {}, series(victims.map(person))), number: victims.length })),
        h("p.epitaph", {}, killers.length ? say("site.wipe.undone", { killers: h("b", {}, killersOf(incident)) })
            : phrase("site.wipe.undone.scenery")),
        byline(phrase("site.wipe.number", { id: String(incident.id) }), measure(incident.seconds, "second"),
            when(incident.opened_at)),
        incident.state === "open" && tag(phrase("site.wipe.open"), "bad"));
}

function fall({ victim, killer, cause }) {
    return say(killer ? "site.wipe.fell" : "site.wipe.fell.scenery",
        { victim: person(victim), killer: cause === "character" ? person(killer) : foreign(killer) });
}

function timeline(deaths) {
    const secondsInto = (death) => (Date.parse(death.happened_at) - Date.parse(deaths[0].happened_at)) / 1000;
    const length = secondsInto(deaths[deaths.length - 1]) || 1;
    return h("ol.timeline", {}, deaths.map((death) => h("li", {},
        h("span.moment", {}, "+", phrase("site.wipe.seconds", { number: Math.round(secondsInto(death)) })),
        h("div", {}, h("p", {}, fall(death), !death.bot && [" ", tag(phrase("site.who.player"))]),
            meter(Math.max(secondsInto(death) / length, 0.01), "bad")))));
}

function letter(report) {
    return h("article.paper.letter", {},
        h("p.letterhead", {}, phrase("site.wipe.letterhead")), h("h2", {}, foreign(report.subject)),
        h("p", {}, say("site.wipe.to", { name: person(report.reader) })),
        report.body.split(/\n+/).map((paragraph) => h("p", {}, foreign(paragraph))),
        h("span.seal", { "aria-hidden": "true" }, icon("skull")));
}

/** @type {import("../app.js").Page} */
const wipes = {
    section: "wipes",
    refreshSeconds: 30,
    async draw({ route }) {
        return [
            heading(phrase("site.wipe.title"), phrase("site.wipe.subtitle")),
            paged(route, await getNewest("incident/list", route.page, WIPES),
                (items) => h("ul.graveyard", {}, items.map(headstone)),
                empty("skull", phrase("site.wipe.empty"), phrase("site.wipe.empty.advice"))),
        ];
    },
};

/** @type {import("../app.js").Page} */
const wipe = {
    section: "wipes",
    refreshSeconds: 30,
    async draw({ route }) {
        const incident = await get("incident/show", { id: route.parameters.id });
        const sent = incident.reports.filter((report) => report.body);
        return [
            backTo("wipes", phrase("site.wipe.back")),
            heading(placeOf(incident), say(incident.killers.length ? "site.wipe.summary" : "site.wipe.summary.scenery",
                { id: String(incident.id), when: when(incident.opened_at), killers: killersOf(incident) })),
            h("div.halves", {},
                panel(phrase("site.wipe.timeline"),
                    figures([
                        [phrase("site.wipe.fallen"), incident.victims.length],
                        [phrase("site.wipe.length"), phrase("site.wipe.seconds", { number: incident.seconds })],
                        [phrase("site.wipe.inquiry"), phrase(`site.wipe.inquiry.${incident.state}`)],
                    ]),
                    incident.deaths.length > 0 && timeline(incident.deaths)),
                h("div.stack", {}, sent.length ? sent.map(letter) : empty("skull",
                    incident.state === "open" ? phrase("site.wipe.report.awaited") : phrase("site.wipe.report.none"),
                    phrase("site.wipe.report.advice")))),
        ];
    },
};

export const pages = { wipes, wipe };
export const link = { path: "wipes", icon: "skull", label: phrase("site.wipe.link"), rank: 30 };

export const onTheBooks = ({ incidents }) => [incidents, phrase("site.wipe.on_the_books", { number: incidents })];

export async function headline() {
    const [latest] = await get("incident/list", { limit: 1 });
    return latest && (() => note(phrase("site.wipe.note"), href("wipe", { id: latest.id }), icon("skull"),
        h("p.lead", {}, say(latest.place ? "site.wipe.note.text" : "site.wipe.note.text.nowhere", {
            count: h("b", {}, latest.victims.length), number: latest.victims.length, place: foreign(latest.place),
        })),
        byline(phrase("site.wipe.note.length", { number: latest.seconds }), when(latest.opened_at))));
}
