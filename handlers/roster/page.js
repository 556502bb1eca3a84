// The characters: a search, and a page for each with whatever the other handlers know of them.
import { gather, offers } from "../lib/offers.js";
import { get, getOrNone, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { callingCard } from "../lib/cards.js";
import { crest } from "../lib/heraldry.js";
import { backTo, chooser, empty, foreign, heading, paged, withEpithet } from "../lib/parts.js";
import { capitalised, description, locale, phrase, say, word } from "../lib/words.js";
import { pageIn } from "../lib/route.js";

const CHARACTERS = 36;
const TYPING_PAUSE_MS = 250;
const FACTIONS = [["", phrase("site.roster.faction.any")],
    ...["alliance", "horde"].map((side) => [side, capitalised(word(side))])];
const LEVELS = [["", phrase("site.roster.level.any")],
    ...[0, 10, 20, 30, 40, 50, 60, 70].map((tens) => ({ from: tens || 1, to: tens + 9 }))
        .map((range) => [`${range.from}-${range.to}`, phrase("site.roster.level.range", range)]),
    ["80", "80"]];

function filters(visit, zones) {
    const named = zones.filter(({ name }) => name).sort((a, b) => a.name.localeCompare(b.name, locale));
    return h("div.filters", {},
        chooser(visit, phrase("site.roster.faction"), "faction", FACTIONS),
        chooser(visit, phrase("site.roster.level"), "level", LEVELS),
        named.length > 0 && chooser(visit, phrase("site.roster.zone"), "zone",
            [["", phrase("site.roster.zone.any")], ...named.map(({ zone, name }) => [zone, name])]));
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
    return h("label.search", { role: "search" }, phrase("site.roster.search"),
        h("input", { type: "search", value: route.parameters.text, placeholder: phrase("site.roster.search.hint"),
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
            heading(phrase("site.roster.title"), phrase("site.roster.subtitle"), searchBox(visit)),
            filters(visit, await visit.state.zones),
            h("p.unseen", { role: "status" }, phrase("site.roster.shown", { number: listing.items.length })),
            paged(route, listing, (items) => h("ul.cards", {}, items.map(callingCard)), text || faction || zone || level
                ? empty("person", phrase("site.roster.no_match"), phrase("site.roster.no_match.advice"))
                : empty("person", phrase("site.roster.empty"), phrase("site.roster.empty.advice"))),
        ];
    },
};

const ROWS = 12;

/** Only for a bot: a human's personality is their own. */
function sketch(who) {
    const [archetype, voice, temperament] = [who.archetype, who.voice, who.temperament]
        .map((label) => h("span.trait", {}, label));
    return h("p.lead", {}, foreign(say("site.roster.sketch",
        { who, archetype, voice, temperament, habit: who.habit, motivation: who.motivation })));
}

function card(who) {
    const title = withEpithet(foreign(who.name), who.epithet, (epithet) => h("span.soft", {}, foreign(epithet)));
    return h("section.panel.portrait", { "data-class": who.class }, crest(who),
        h("div", {},
            heading(title, [description(who), !who.bot && [" · ", phrase("site.roster.player", { who })]]),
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
            backTo("characters", phrase("site.roster.back")),
            card(who),
            life,
            h("div.halves", {}, h("div.stack", {}, panels), last),
        ];
    },
};

export const pages = { characters, character };
export const link = { path: "characters", icon: "person", label: phrase("site.roster.link"), rank: 40 };
