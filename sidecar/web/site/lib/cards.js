// A character in a list.
import { h } from "./dom.js";
import { crest } from "./heraldry.js";
import { byline, person, tag } from "./parts.js";
import { description, phrase } from "./words.js";

/** @param {object} who From api/identity/search or api/whois. */
export function callingCard(who) {
    return h("li.calling-card", { "data-key": who.guid, "data-class": who.class }, crest(who),
        h("div", {},
            h("p", {}, person(who.name), who.bot === false && [" ", tag(phrase("site.who.player"))]),
            byline(description(who)),
            who.bot !== false && h("p.byline", {}, h("i", {}, who.archetype))));
}
