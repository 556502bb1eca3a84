// What to say when a page cannot be had.
import { h } from "./dom.js";
import { heading, icon, prose } from "./parts.js";
import { locale, phrase, say } from "./words.js";

const BY_STATUS = {
    0: "away", 400: "nonsense", 401: "locked", 403: "locked", 404: "missing", 429: "busy", 502: "away",
    503: "database", 504: "away",
};

function explain(error) {
    const topic = `site.trouble.${BY_STATUS[error.status] || "unknown"}`;
    return [phrase(topic), prose(phrase(`${topic}.advice`))];
}

/** Whether asking again may help. */
export function isPassing(error) {
    return error.status === 0 || error.status === 429 || error.status >= 500;
}

/** @param {Error & {status?: number}} error */
export function troublePage(error) {
    const [title, advice] = explain(error);
    return h("div.trouble", { "data-key": "trouble" },
        icon(error.status === 404 ? "signpost" : "lantern"),
        heading(title, advice),
        // The sidecar gives its reasons in English.
        locale.startsWith("en") && error.message && h("p.reason", {}, h("bdi", {}, error.message)),
        h("p", {}, isPassing(error) ? phrase("site.retrying")
            : h("a", { href: "#/" }, phrase("site.home"))));
}

/** For above a page that has content, now stale. */
export function troubleBanner(error) {
    const [title, advice] = explain(error);
    return h("p", {}, say("site.stale", { title: h("b", {}, title), advice }));
}
