// Shows the page that the address names, and keeps it fresh.
import { tables } from "./handlers.js";
import { ApiError, secondsToWait } from "./lib/api.js";
import { h, patchChildren } from "./lib/dom.js";
import { offers } from "./lib/offers.js";
import { foreign, icon } from "./lib/parts.js";
import { currentRoute, href } from "./lib/route.js";
import { isPassing, troubleBanner, troublePage } from "./lib/trouble.js";
import { capitalised, phrase } from "./lib/words.js";
import { admin } from "./pages/admin.js";
import { dialogue } from "./pages/dialogue.js";
import { now } from "./pages/now.js";
import { tablePage } from "./pages/table.js";
import { language } from "./wordings.js";

/**
 * @typedef {object} Visit One stay on a page.
 * @property {import("./lib/route.js").Route} route
 * @property {object} state The page's own, for as long as the visit lasts.
 * @property {function(object=): void} redraw Draws again now, with these parameters in the address if given.
 *
 * @typedef {object} Page
 * @property {string} section The path of its link in the navigation.
 * @property {function(Visit): Promise<Array>} draw Its content, which has one h1.
 * @property {number} [refreshSeconds]
 */

/** @type {Map<string, Page>} */
const PAGES = new Map([
    ...tables.map((lookup) => [lookup.route, tablePage(lookup)]),
    ...[{ "": now, admin, dialogue }, ...offers("pages")].flatMap(Object.entries),
]);
const LINKS = [
    { path: "", icon: "lantern", label: phrase("site.now.link"), rank: 0 },
    { path: "admin", icon: "tower", label: phrase("site.admin.link"), rank: 200 },
    ...offers("link").filter((link) => !link.isForAdmins),
    ...tables.filter(({ isLinked }) => isLinked)
        .map(({ route, name }) => ({ path: route, icon: "lantern", label: foreign(capitalised(name)), rank: 100 })),
].sort((a, b) => a.rank - b.rank);
const NOWHERE = { draw: () => Promise.reject(new ApiError(404, phrase("site.no_such_page"))) };
const RETRY_SECONDS = 5;

const main = document.getElementById("main");
const banner = document.getElementById("trouble");

/** @type {Visit & {page: Page, hasContent: boolean, takesFocus: boolean, isShown: boolean}} */
let visit;
let latestDraw = 0;
let timer = 0;
let isDue = false;

function drawIfVisible() {
    isDue = document.hidden;
    if (!isDue) draw();
}

function show(content) {
    const fresh = h("div", {}, content);
    if (visit.isShown) patchChildren(main, fresh);
    else main.replaceChildren(...fresh.childNodes);
    const heading = main.querySelector("h1");
    document.title = `${heading.textContent} · hearsay`;
    if (!visit.isShown && visit.takesFocus) {
        const turnedList = document.getElementById(`list-${visit.route.parameters.turned}`);
        (turnedList || heading).focus({ preventScroll: true });
        if (turnedList) turnedList.scrollIntoView();
        else scrollTo(0, 0);
    }
    visit.isShown = true;
}

async function draw() {
    const thisDraw = ++latestDraw;
    clearTimeout(timer);
    isDue = false;
    let content, error;
    try {
        content = await visit.page.draw(visit);
    } catch (caught) {
        if (!(caught instanceof ApiError)) console.error(caught);
        error = caught;
    }
    if (thisDraw === latestDraw) settle(content, error);
}

function settle(content, error) {
    const keepsContent = Boolean(error) && visit.hasContent && isPassing(error);
    patchChildren(banner, h("div", {}, keepsContent && troubleBanner(error)));
    if (!keepsContent) {
        show(error ? troublePage(error) : content);
        visit.hasContent = !error;
    }
    main.removeAttribute("aria-busy");

    const seconds = error ? isPassing(error) && RETRY_SECONDS : visit.page.refreshSeconds;
    if (seconds) timer = setTimeout(drawIfVisible, 1000 * Math.max(seconds, secondsToWait()));
}

function redraw(parameters) {
    if (parameters) {
        history.replaceState(null, "", href(visit.route.path, parameters));
        visit.route = currentRoute();
    }
    draw();
}

/** @param {boolean} takesFocus Not on the first load, where the skip link should come first. */
function arrive(takesFocus) {
    const route = currentRoute();
    const page = PAGES.get(route.path) || NOWHERE;
    visit = { route, page, state: {}, redraw, takesFocus, hasContent: false, isShown: false };
    for (const link of document.querySelectorAll(".beam nav a")) {
        if (link.hash === `#/${page.section}`) link.setAttribute("aria-current", "page");
        else link.removeAttribute("aria-current");
    }
    main.setAttribute("aria-busy", "true");
    draw();
}

document.documentElement.lang = language;
document.getElementById("skip").append(phrase("site.frame.skip"));
document.querySelector(".sign small").append(phrase("site.frame.tagline"));
document.querySelector("footer").append(phrase("site.frame.footer"));
for (const name of ["aria-label", "title"]) {
    document.getElementById("theme").setAttribute(name, phrase("site.frame.theme"));
}
document.querySelector(".beam nav").setAttribute("aria-label", phrase("site.frame.pages"));
document.querySelector(".beam nav").append(
    ...LINKS.map((link) => h("a", { href: href(link.path) }, icon(link.icon), link.label)));
addEventListener("hashchange", () => arrive(true));
document.addEventListener("visibilitychange", () => isDue && drawIfVisible());
document.getElementById("skip").addEventListener("click", (event) => {
    event.preventDefault(); // the fragment is the router's
    main.focus();
});
arrive(false);
