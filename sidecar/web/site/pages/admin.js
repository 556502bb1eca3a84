// The admin's page: the live feed, the sidecar's health, and the way to the other pages for admins.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { choices, empty, foreign, heading, icon, paged, person, tag, when } from "../lib/parts.js";
import { offers } from "../lib/offers.js";
import { href } from "../lib/route.js";
import { clockTime } from "../lib/words.js";
import { health } from "./health.js";

const FEED_LINES = 20;
const KINDS = [["", "All"], ["kill", "Kills"], ["death", "Deaths"], ["chat", "Talk"], ["login", "Arrivals"]];
const ICONS = { kill: "swords", death: "skull", chat: "speech", city: "tower", login: "person", logout: "person" };

function deed({ kind, what }) {
    const words = kind === "chat" && what.startsWith("say: ") && what.slice("say: ".length);
    return words ? ["says ", h("q", {}, foreign(words))] : foreign(what || kind);
}

function feedLine(event) {
    return h("li", { "data-key": event.id, "data-kind": event.kind },
        when(event.when, clockTime), icon(ICONS[event.kind] || "lantern"),
        h("p", {}, event.who && [person(event.who), " "], deed(event),
            event.state === "failed" && [" ", tag("failed", "bad")]),
        h("span.where", {}, foreign(event.where)));
}

/** New lines would move what someone is reading or has focused. */
function isBeingRead() {
    const feed = document.querySelector(".feed");
    return Boolean(feed) && (feed.contains(document.activeElement) || feed.getBoundingClientRect().top < 0);
}

function liveFeed({ route, state, redraw }, isHeld) {
    const togglePause = () => {
        state.isPaused = !state.isPaused;
        redraw();
    };
    const pace = state.isPaused ? "Paused" : route.page > 1 ? "Earlier" : isHeld ? "Held while you read" : "Live";
    return h("section.panel", { "data-key": "feed" },
        h("div.toolbar", {}, h("h2", {}, "The live feed"), tag(pace, pace === "Live" ? "good" : "plain"),
            choices(route, "kind", KINDS),
            route.page === 1 && h("button", { id: "pause", type: "button", click: togglePause },
                state.isPaused ? "Resume" : "Pause")),
        paged(route, state.feed, (events) => h("ol.feed", {}, events.map(feedLine)),
            empty("lantern", route.parameters.kind ? "None of that, so far." : "The quill is dry.",
                "Log in and pick a fight: whatever happens near a human is written down here.")));
}

function otherPages() {
    const links = [{ path: "dialogue", label: "Dialogue" }, ...offers("link").filter((link) => link.isForAdmins)];
    return h("nav.choices", { "aria-label": "For admins" },
        links.map((link) => h("a", { href: href(link.path) }, link.label)));
}

/** @type {import("../app.js").Page} */
export const admin = {
    section: "admin",
    refreshSeconds: 3,
    async draw(visit) {
        const { route, state } = visit;
        const isHeld = Boolean(state.feed) && Boolean(state.isPaused || route.page > 1 || isBeingRead());
        const [status, feed] = await Promise.all([
            get("status"),
            isHeld ? state.feed : getNewest("feed/list", route.page, FEED_LINES, { kind: route.parameters.kind }),
        ]);
        if (!(state.isPaused && state.feed)) state.feed = feed;
        return [
            heading("Behind the bar", "How hearsay is doing, for whoever runs the realm.", otherPages()),
            h("div.columns", { "data-key": "columns" }, liveFeed(visit, isHeld), h("div.stack", {}, health(status))),
        ];
    },
};
