// What to say when a page cannot be had.
import { h } from "./dom.js";
import { heading, icon, prose } from "./parts.js";

const AWAY = ["Nobody is behind the bar", "The sidecar does not answer. Is `hearsay run` still running?"];
const LOCKED = ["The door is barred", "This dashboard asks for its token. Reload the page to give it."];
const UNKNOWN = ["Something fell off the wall", "This page could not be drawn."];
const BY_STATUS = {
    0: AWAY,
    400: ["That made no sense to the barkeep", "Something in the address is amiss."],
    401: LOCKED,
    403: LOCKED,
    404: ["Never heard of it", "It may have been forgotten, or have been a rumor all along."],
    429: ["One at a time, please", "The sidecar is busy, and the realm comes first."],
    502: AWAY,
    503: ["The ledger is out of reach", "The sidecar cannot answer just now. `hearsay doctor` finds out why."],
    504: AWAY,
};

/** Whether asking again may help. */
export function isPassing(error) {
    return error.status === 0 || error.status === 429 || error.status >= 500;
}

/** @param {Error & {status?: number}} error */
export function troublePage(error) {
    const [title, advice] = BY_STATUS[error.status] || UNKNOWN;
    return h("div.trouble", { "data-key": "trouble" },
        icon(error.status === 404 ? "signpost" : "lantern"),
        heading(title, prose(advice)),
        error.message && h("p.reason", {}, h("bdi", {}, error.message)),
        h("p", {}, isPassing(error) ? "This page keeps trying by itself." : h("a", { href: "#/" }, "Back to the bar")));
}

/** For above a page that has content, now stale. */
export function troubleBanner(error) {
    const [title, advice] = BY_STATUS[error.status] || UNKNOWN;
    return h("p", {}, h("b", {}, `${title}. `), prose(advice), " This is the last we heard; the page keeps trying.");
}
