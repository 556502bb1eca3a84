// Now: the best of the other pages, the live feed, and the sidecar's health.
import { get, getNewest } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { choices, empty, foreign, heading, icon, paged, person, tag, when } from "../lib/parts.js";
import { gather, offers } from "../lib/offers.js";
import { clockTime } from "../lib/words.js";
import { health } from "./health.js";

const FEED_LINES = 20;
const NOTICES_LAST_MS = 30000;
const KINDS = [["", "All"], ["kill", "Kills"], ["death", "Deaths"], ["chat", "Talk"], ["login", "Arrivals"]];
const ICONS = { kill: "swords", death: "skull", chat: "speech", city: "tower", login: "person", logout: "person" };

function noticeBoard({ drawers }) {
    return drawers.length > 0 && h("section.board.headlines", { "data-key": "notices" },
        h("h2.unseen", {}, "Pinned up"), drawers.map((draw) => draw()));
}

function deed({ kind, what }) {
    const words = kind === "chat" && what.replace(/^say: /, "");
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

function chronicle({ route, state, redraw }, isHeld) {
    const togglePause = () => {
        state.isPaused = !state.isPaused;
        redraw();
    };
    const pace = state.isPaused ? "Paused" : route.page > 1 ? "Earlier" : isHeld ? "Held while you read" : "Live";
    return h("section.panel", { "data-key": "chronicle" },
        h("div.toolbar", {}, h("h2", {}, "The chronicle"), tag(pace, pace === "Live" ? "good" : "plain"),
            choices(route, "kind", KINDS),
            route.page === 1 && h("button", { id: "pause", type: "button", click: togglePause },
                state.isPaused ? "Resume" : "Pause")),
        paged(route, state.feed, (events) => h("ol.feed", {}, events.map(feedLine)),
            empty("lantern", route.parameters.kind ? "None of that, so far." : "The quill is dry.",
                "Log in and pick a fight: whatever happens near a human is written down here.")));
}

function summary(counts) {
    const known = Object.fromEntries(Object.entries(counts).map(([key, number]) => [key, number || 0]));
    const entries = offers("onTheBooks").map((read) => read(known));
    if (!entries.some(([number]) => number)) return "Nothing on the books. Give it an evening.";
    return `${new Intl.ListFormat("en-GB").format(entries.map(([, words]) => words))} on the books.`;
}

/** @type {import("../app.js").Page} */
export const now = {
    section: "",
    refreshSeconds: 3,
    async draw(visit) {
        const { route, state } = visit;
        const isHeld = Boolean(state.feed) && Boolean(state.isPaused || route.page > 1 || isBeingRead());
        const keepsNotices = state.notices && (isHeld || Date.now() - state.notices.at < NOTICES_LAST_MS);
        const [status, feed, notices] = await Promise.all([
            get("status"),
            isHeld ? state.feed : getNewest("feed/list", route.page, FEED_LINES, { kind: route.parameters.kind }),
            keepsNotices ? state.notices : gather("headline").then((drawers) => ({ drawers, at: Date.now() })),
        ]);
        if (!(state.isPaused && state.feed)) state.feed = feed;
        state.notices = notices;
        return [
            heading("Now in the realm", summary(status.mechanics)),
            route.page === 1 && !route.parameters.kind && noticeBoard(notices),
            h("div.columns", { "data-key": "columns" }, chronicle(visit, isHeld), h("div.stack", {}, health(status))),
        ];
    },
};
