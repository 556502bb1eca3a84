// Numbers, times and the game's ids, in words.

const CLASSES = {
    1: "Warrior", 2: "Paladin", 3: "Hunter", 4: "Rogue", 5: "Priest", 6: "Death Knight", 7: "Shaman", 8: "Mage",
    9: "Warlock", 11: "Druid",
};
const UNITS = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];

/** @param {{race_name: string, class: number}} who */
export const raceAndClass = (who) =>
    `${who.race_name.split(" ").map(capitalised).join(" ")} ${CLASSES[who.class] || "Adventurer"}`;

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** "1 kill", "2 kills". */
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`;

/** @param {number} seconds */
export function duration(seconds) {
    const [size, unit] = UNITS.find(([least]) => seconds >= least) || UNITS[UNITS.length - 1];
    return count(Math.round(Math.max(0, seconds) / size), unit);
}

/** @param {string} moment ISO 8601. */
export function fromNow(moment) {
    const seconds = (Date.now() - Date.parse(moment)) / 1000;
    if (Math.abs(seconds) < 60) return "just now";
    return seconds > 0 ? `${duration(seconds)} ago` : `in ${duration(-seconds)}`;
}

/** The time of day, or the date if that is not today. */
export function clockTime(moment) {
    const date = new Date(moment);
    return date.toDateString() === new Date().toDateString()
        ? date.toLocaleTimeString("en-GB")
        : date.toLocaleDateString("en-GB", { day: "numeric", month: "short" });
}

/** @param {string} text */
export const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());
