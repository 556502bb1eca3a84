// What the handlers' pages have for the pages of others. A handler's page.js may export:
//   pages, link                  its pages by path, and its link or links: in the navigation, or on the admin's page
//   frontPage()                  for Now: resolves to what comes first

//   headline()                   for Now: resolves to a function that draws a notice, or to nothing
//   onTheBooks(counts)           for Now: a number from the status, and that number in words
//   onCard(who)                  for a character's portrait
//   aboutCharacter(route, list, who)  resolves to panels for a character's page
//   lifeOf(route, who)           the same, for what comes first there
import { modules } from "../handlers.js";

const rankOf = (module) => (module.link ? [module.link].flat()[0].rank : 0);

/** Each handler's export of that name, in the order of the navigation. */
export function offers(name) {
    return [...modules].sort((a, b) => rankOf(a) - rankOf(b)).flatMap((module) => module[name]).filter(Boolean);
}

/** Calls each. One handler's failure leaves the rest of the page, unless they all fail. */
export async function gather(name, ...values) {
    const results = await Promise.allSettled(offers(name).map((offer) => offer(...values)));
    if (results.length && results.every(({ status }) => status === "rejected")) throw results[0].reason;
    return results.map(({ value }) => value).filter(Boolean);
}
