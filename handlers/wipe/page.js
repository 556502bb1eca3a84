// Wipes: the list, and each one's timeline and reports.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import {
    backTo, byline, empty, figures, foreign, heading, icon, meter, note, paged, panel, person, series, tag, when,
} from "../lib/parts.js";
import { href } from "../lib/route.js";
import { count } from "../lib/words.js";

const WIPES = 12;

const placeOf = (incident) => foreign(incident.place || `Zone ${incident.zone}`);
const blame = (incident) => (incident.killers.length ? series(incident.killers.map(foreign)) : "the scenery");

function headstone(incident) {
    return h("li.headstone", { "data-key": incident.id }, icon("skull"),
        h("h2", {}, h("a", { href: href("wipe", { id: incident.id }) }, placeOf(incident))),
        h("p", {}, h("i.soft", {}, "Here lie "), series(incident.victims.map(person))),
        h("p", {}, h("i.soft", {}, "undone by "), h("b", {}, blame(incident))),
        byline(`No. ${incident.id}`, count(incident.seconds, "second"), when(incident.opened_at)),
        incident.state === "open" && tag("still falling", "bad"));
}

function timeline(deaths) {
    const secondsInto = (death) => (Date.parse(death.happened_at) - Date.parse(deaths[0].happened_at)) / 1000;
    const length = secondsInto(deaths[deaths.length - 1]) || 1;
    const cause = ({ killer, cause: kind }) =>
        (killer ? ["fell to ", kind === "player" ? person(killer) : foreign(killer)] : "lost to the scenery");
    return h("ol.timeline", {}, deaths.map((death) => h("li", {},
        h("span.moment", {}, `+${Math.round(secondsInto(death))} s`),
        h("div", {}, h("p", {}, person(death.victim), " ", cause(death), !death.bot && [" ", tag("player")]),
            meter(Math.max(secondsInto(death) / length, 0.01), "bad")))));
}

function letter(report) {
    return h("article.paper.letter", {},
        h("p.letterhead", {}, "The Board of Inquiry"), h("h2", {}, foreign(report.subject)),
        h("p", {}, "To ", person(report.reader), ":"),
        report.body.split(/\n+/).map((paragraph) => h("p", {}, foreign(paragraph))),
        h("span.seal", { "aria-hidden": "true" }, icon("skull")));
}

/** @type {import("../app.js").Page} */
const wipes = {
    section: "wipes",
    refreshSeconds: 30,
    async draw({ route }) {
        return [
            heading("Wipes", "The Board of Inquiry has looked into each, and is not angry, only disappointed."),
            paged(route, await getNewest("incident/list", route.page, WIPES),
                (items) => h("ul.graveyard", {}, items.map(headstone)),
                empty("skull", "The gravedigger is on half pay.",
                    "Take a party somewhere unwise. Three deaths in half a minute open an inquiry.")),
        ];
    },
};

/** @type {import("../app.js").Page} */
const wipe = {
    section: "wipes",
    refreshSeconds: 30,
    async draw({ route }) {
        const incident = await get("incident/show", { id: route.parameters.id });
        return [
            backTo("wipes", "All wipes"),
            heading(placeOf(incident), [`Wipe no. ${incident.id}, `, when(incident.opened_at), ". Blamed on ",
                blame(incident), "."]),
            h("div.halves", {},
                panel("Running order",
                    figures([["Fallen", incident.victims.length], ["Over in", `${incident.seconds} s`],
                        ["Inquiry", incident.state]]),
                    incident.deaths.length > 0 && timeline(incident.deaths)),
                h("div.stack", {}, incident.reports.length ? incident.reports.map(letter) : empty("skull",
                    incident.state === "open" ? "The Board is waiting for the noise to stop." : "No report was sent.",
                    "The Board writes only to humans who were among the dead, and not too often."))),
        ];
    },
};

export const pages = { wipes, wipe };
export const link = { path: "wipes", icon: "skull", label: "Wipes", rank: 30 };

export const onTheBooks = ({ incidents }) => [incidents, count(incidents, "wipe")];

export async function headline() {
    const [latest] = await get("incident/list", { limit: 1 });
    return latest && (() => note("In memoriam", href("wipe", { id: latest.id }), icon("skull"),
        h("p.lead", {}, h("b", {}, latest.victims.length), " fell in ", foreign(latest.place || "parts unknown")),
        byline(`in ${count(latest.seconds, "second")}`, when(latest.opened_at))));
}
