// Everyone in the realm, by name.
import { getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { crest } from "../lib/heraldry.js";
import { byline, empty, heading, paged, person, tag } from "../lib/parts.js";
import { count, raceAndClass } from "../lib/words.js";

const CHARACTERS = 36;
const TYPING_PAUSE_MS = 250;

/** @param {object} who From api/identity/search or api/whois. */
export function callingCard(who) {
    return h("li.calling-card", { "data-key": who.guid, "data-class": who.class }, crest(who),
        h("div", {}, h("p", {}, person(who.name), who.bot === false && [" ", tag("player")]),
            byline([who.level ? `Level ${who.level} ` : "", raceAndClass(who)]),
            who.bot !== false && h("p.byline", {}, h("i", {}, who.archetype))));
}

function searchBox({ route, state, redraw }) {
    const search = ({ target }) => {
        clearTimeout(state.timer);
        const address = location.hash;
        state.timer = setTimeout(() => {
            if (location.hash === address) redraw({ text: target.value.trim() });
        }, TYPING_PAUSE_MS);
    };
    return h("label.search", { role: "search" }, "Ask after",
        h("input", { type: "search", value: route.parameters.text, placeholder: "a name, or part of one",
            maxlength: 100, autocomplete: "off", spellcheck: "false", input: search }));
}

/** @type {import("../app.js").Page} */
export const characters = {
    section: "characters",
    async draw(visit) {
        const { route } = visit;
        const { text } = route.parameters;
        const listing = await getPage("identity/search", route.page, CHARACTERS, { text });
        return [
            heading("Characters", "Everyone is somebody, and stays that way.", searchBox(visit)),
            h("p.unseen", { role: "status" }, `${count(listing.items.length, "character")} shown`),
            paged(route, listing, (items) => h("ul.cards", {}, items.map(callingCard)), text
                ? empty("person", "Nobody here answers to that.", "Try fewer letters.")
                : empty("person", "The guest book is blank.", "Make a character, or let playerbots make 500.")),
        ];
    },
};
