// The characters: a search, and a page for each with whatever the other handlers know of them.
import { gather, offers } from "../lib/offers.js";
import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { callingCard } from "../lib/cards.js";
import { crest } from "../lib/heraldry.js";
import { backTo, empty, foreign, heading, paged } from "../lib/parts.js";
import { capitalised, count, raceAndClass } from "../lib/words.js";
import { pageIn } from "../lib/route.js";

const CHARACTERS = 36;
const TYPING_PAUSE_MS = 250;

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
const characters = {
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

const ROWS = 12;
const TRAITS = { voice: "Voice", temperament: "Temperament", motivation: "Wants", habit: "Habit" };

function card(who) {
    return h("section.panel.portrait", { "data-class": who.class }, crest(who),
        h("div", {}, heading(foreign(who.name), `${raceAndClass(who)} · ${who.archetype}`),
            h("dl.traits", {}, Object.entries(TRAITS).map(([key, label]) =>
                h("div", {}, h("dt", {}, label), h("dd", {}, capitalised(who[key]))))),
            h("blockquote", {}, foreign(who.card))),
        offers("onCard").map((draw) => draw(who)));
}

/** @type {import("../app.js").Page} */
const character = {
    section: "characters",
    async draw({ route }) {
        const { name } = route.parameters;
        const who = await get("whois", { name });
        const list = (path, parameter) => getPage(path, pageIn(route, parameter), ROWS, { name });
        const panels = await gather("aboutCharacter", route, list);
        const last = panels.pop();
        return [
            backTo("characters", "All characters"),
            card(who),
            h("div.halves", {}, h("div.stack", {}, panels), last),
        ];
    },
};

export const pages = { characters, character };
export const link = { path: "characters", icon: "person", label: "Characters", rank: 40 };
