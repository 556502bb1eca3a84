// The characters: a search, and a page for each with whatever the other handlers know of them.
import { gather, offers } from "../lib/offers.js";
import { get, getOrNone, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { callingCard } from "../lib/cards.js";
import { crest } from "../lib/heraldry.js";
import { backTo, chooser, empty, foreign, heading, paged } from "../lib/parts.js";
import { count, raceAndClass } from "../lib/words.js";
import { pageIn } from "../lib/route.js";

const CHARACTERS = 36;
const TYPING_PAUSE_MS = 250;
const FACTIONS = [["", "Both"], ["alliance", "Alliance"], ["horde", "Horde"]];
const LEVELS = [["", "Any"], ["1-9", "1 to 9"],
    ...[10, 20, 30, 40, 50, 60, 70].map((from) => [`${from}-${from + 9}`, `${from} to ${from + 9}`]), ["80", "80"]];

function filters(visit, zones) {
    const named = zones.filter(({ name }) => name).sort((a, b) => a.name.localeCompare(b.name));
    return h("div.filters", {},
        chooser(visit, "Faction", "faction", FACTIONS), chooser(visit, "Level", "level", LEVELS),
        named.length > 0
            && chooser(visit, "Bots in", "zone", [["", "Anywhere"], ...named.map(({ zone, name }) => [zone, name])]));
}

function searchBox(visit) {
    const { route, state, redraw } = visit;
    const search = ({ target }) => {
        clearTimeout(state.timer);
        const address = location.hash;
        state.timer = setTimeout(() => {
            if (location.hash === address) redraw({ ...visit.route.parameters, page: "", text: target.value.trim() });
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
        const { text, faction, zone, level = "" } = route.parameters;
        const [from, to] = level.split("-");
        visit.state.zones = visit.state.zones || getOrNone("map/zones", { limit: 200 });
        const listing = await getPage("identity/search", route.page, CHARACTERS, { text, faction, zone, from, to });
        return [
            heading("Characters", "Everyone is somebody, and stays that way.", searchBox(visit)),
            filters(visit, await visit.state.zones),
            h("p.unseen", { role: "status" }, `${count(listing.items.length, "character")} shown`),
            paged(route, listing, (items) => h("ul.cards", {}, items.map(callingCard)), text || faction || zone || level
                ? empty("person", "Nobody here answers to that.", "Try fewer letters, or a wider choice.")
                : empty("person", "The guest book is blank.", "Make a character, or let playerbots make 500.")),
        ];
    },
};

const ROWS = 12;

const withArticle = (words) => `${/^[aeiou]/i.test(words) ? "an" : "a"} ${words}`;

/** Only for a bot: a human's personality is their own. */
function sketch(who) {
    const [archetype, voice, temperament] = [who.archetype, who.voice, who.temperament]
        .map((label) => label.toLowerCase());
    return h("p.lead", {}, foreign(`${who.name} is ${withArticle(archetype)}, ${temperament} by nature and ${voice} in `
        + `speech. ${who.name} ${who.habit}, and wants ${who.motivation}.`));
}

function card(who) {
    return h("section.panel.portrait", { "data-class": who.class }, crest(who),
        h("div", {}, heading([foreign(who.name), who.epithet && [" ", h("span.soft", {}, foreign(who.epithet))]],
            `${who.level ? `Level ${who.level} ` : ""}${raceAndClass(who)}${who.bot ? "" : " · a player"}`),
        who.bot && sketch(who)),
        offers("onCard").map((draw) => draw(who)));
}

/** @type {import("../app.js").Page} */
const character = {
    section: "characters",
    async draw({ route }) {
        const { name } = route.parameters;
        const who = await get("whois", { name });
        const list = (path, parameter) => getPage(path, pageIn(route, parameter), ROWS, { name });
        const [life, panels] = await Promise.all(
            [gather("lifeOf", route, who), gather("aboutCharacter", route, list, who)]);
        const last = panels.pop();
        return [
            backTo("characters", "All characters"),
            card(who),
            life,
            h("div.halves", {}, h("div.stack", {}, panels), last),
        ];
    },
};

export const pages = { characters, character };
export const link = { path: "characters", icon: "person", label: "Characters", rank: 40 };
