// The site's wordings, and numbers, times and the game's ids, in the realm's language.
import { language, wordings } from "../wordings.js";

/** For Intl. */
export const locale = language === "en" ? "en-GB" : language;

const CLASSES = {
    1: "warrior", 2: "paladin", 3: "hunter", 4: "rogue", 5: "priest", 6: "death knight", 7: "shaman", 8: "mage",
    9: "warlock", 11: "druid",
};
const UNITS = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];
const PLURAL_RULES = new Intl.PluralRules(locale);
// Browsers differ in the order that they give.
const PLURALS = ["zero", "one", "two", "few", "many", "other"]
    .filter((category) => PLURAL_RULES.resolvedOptions().pluralCategories.includes(category));

function agreeing(value, forms) {
    const index = typeof value === "number" ? PLURALS.indexOf(PLURAL_RULES.select(value)) : Number(value.gender === 1);
    return forms[Math.min(index, forms.length - 1)];
}

function missing(what) {
    console.error(`there is no ${what}`);
    return "…";
}

/** @param {string} topic */
export const hasTopic = (topic) => topic in wordings;

/**
 * A topic's wording with its slots filled, as children for h().
 * @param {string} topic
 * @param {Object<string, *>} [slots] Text, nodes or arrays of them; or what {slot:a/b} can agree with, which is a
 *     number or a character of the API. An id goes in as text, so that it gets no separators.
 * @returns {Array<string|Node>}
 */
export function say(topic, slots = {}) {
    if (!hasTopic(topic)) return [missing(`topic ${topic}`)];
    return wordings[topic].split(/\{([a-z_]+(?::[^}]*)?)\}/).flatMap((part, index) => {
        if (index % 2 === 0) return part || [];
        const [name, forms] = part.split(/:(.*)/);
        const value = slots[name];
        if (value === undefined || value === null) return missing(`{${name}} for ${topic}`);
        if (forms !== undefined) return agreeing(value, forms.split("/"));
        return typeof value === "number" ? number(value) : value.name || value;
    });
}

/**
 * The same as one string, where no slot holds a node.
 * @param {string} topic
 * @param {Object<string, *>} [slots]
 * @returns {string}
 */
export const phrase = (topic, slots) => say(topic, slots).join("");

/**
 * A race, class, side or rank. One without a topic, such as a race that a module adds, stays as it is.
 * @param {string} english
 * @param {{gender: ?number}} [who] Of whom it is said.
 * @returns {string}
 */
export function word(english, who = {}) {
    const topic = `word.${english.toLowerCase().replace(/[ '-]/g, "")}`;
    return hasTopic(topic) ? phrase(topic, { who }) : english;
}

/** @param {string} text */
export const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** Only English gives every word of a title a capital. */
const asTitle = (text) => (language === "en" ? text.split(" ").map(capitalised).join(" ") : capitalised(text));

/**
 * "Level 12 Night Elf Druid".
 * @param {{race_name: string, class: number, level: ?number, gender: ?number}} who
 * @returns {string}
 */
export const description = (who) => phrase(who.level ? "site.who.level" : "site.who.no_level", {
    who, level: who.level,
    race: asTitle(word(who.race_name, who)), class: asTitle(word(CLASSES[who.class] || "adventurer", who)),
});

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export const number = (value, options) => value.toLocaleString(locale, options);

/** "1 spawn", "2 spawns": for the admin's pages, which are in English. */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} share From 0 to 1. */
export const percent = (share) => number(share, { style: "percent", maximumFractionDigits: share < 0.1 ? 1 : 0 });

/**
 * @param {number} value
 * @param {string} unit One of Intl's, such as "second".
 * @returns {string}
 */
export const measure = (value, unit) => number(value, { style: "unit", unit, unitDisplay: "long" });

function inLargestUnit(seconds) {
    const [size, unit] = UNITS.find(([least]) => seconds >= least) || UNITS[UNITS.length - 1];
    return [Math.round(Math.max(0, seconds) / size), unit];
}

/** @param {number} seconds */
export const duration = (seconds) => measure(...inLargestUnit(seconds));

/** @param {string} moment ISO 8601. */
export function fromNow(moment) {
    const seconds = (Date.parse(moment) - Date.now()) / 1000;
    if (Math.abs(seconds) < 60) return phrase("site.just_now");
    const [value, unit] = inLargestUnit(Math.abs(seconds));
    return new Intl.RelativeTimeFormat(locale).format(Math.sign(seconds) * value, unit);
}

/** The time of day, or the date if that is not today. */
export function clockTime(moment) {
    const date = new Date(moment);
    return date.toDateString() === new Date().toDateString()
        ? date.toLocaleTimeString(locale)
        : date.toLocaleDateString(locale, { day: "numeric", month: "short" });
}
