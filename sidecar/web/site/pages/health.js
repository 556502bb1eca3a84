// The side of the admin's page: each link of the chain, the write cap, and why it is quiet.
import { h } from "../lib/dom.js";
import { figures, foreign, meter, panel, person, prose } from "../lib/parts.js";
import { capitalised, count, duration, number } from "../lib/words.js";

const SILENT_SECONDS = 60;
const LATE_SECONDS = 10;
const SETTING_AT_START = /^[a-z]+\.[a-z_.]+/;
const MARKS = { good: "✓", warn: "!", bad: "✕", plain: "–" };

/** @typedef {["good"|"warn"|"bad"|"plain", string]} Verdict */

/** @returns {Verdict} */
function scriptVerdict({ script }) {
    if (!script) return ["bad", "Never heard from"];
    if (script.silent_seconds > SILENT_SECONDS) return ["bad", `Silent for ${duration(script.silent_seconds)}`];
    if (script.counters.errors) return ["warn", `Running, with ${count(script.counters.errors, "error")}`];
    return ["good", `Running, ${count(script.humans, "human")} online`];
}

/** @returns {Verdict} */
function feedVerdict({ sidecar, events }) {
    if (!sidecar.running) return ["bad", "No sidecar is handling it"];
    if (events.lag_seconds > LATE_SECONDS) return ["warn", `${duration(events.lag_seconds)} behind`];
    return events.failed ? ["warn", `Keeping up, ${number(events.failed)} failed`] : ["good", "Keeping up"];
}

/** @returns {Verdict} */
function modelVerdict({ dialogue }) {
    const model = dialogue && dialogue.model;
    if (!model) return ["plain", "None; written lines"];
    return model.outage ? ["bad", `${model.name} is away; written lines`] : ["good", model.name];
}

/** @returns {Verdict} */
function redisVerdict({ redis }) {
    if (!redis) return ["plain", "Not used"];
    return redis.ok ? ["good", "Answering"] : ["bad", "Away; counting alone"];
}

function links(status) {
    const verdicts = { Script: scriptVerdict, Feed: feedVerdict, Model: modelVerdict, Redis: redisVerdict };
    return h("ul.links", {}, Object.entries(verdicts).map(([name, judge]) => {
        const [tone, words] = judge(status);
        return h("li", {}, h(`span.lamp.${tone}`, { "aria-hidden": "true" }, MARKS[tone]),
            h("b", {}, name), foreign(words));
    }));
}

function writeCap({ script }) {
    if (!script || !script.counters.budget) return null;
    const { budget, budget_used: used = 0 } = script.counters;
    return h("p.gauge", {}, h("span", {}, "Rows against the write cap"),
        h("b", {}, `${number(used)} of ${number(budget)}`),
        meter(used / budget, used >= budget ? "bad" : used > 0.7 * budget ? "warn" : "good"));
}

function quiet(status) {
    const humans = status.dialogue ? status.dialogue.humans : [];
    const sentence = (words) => prose(capitalised(words.replace(SETTING_AT_START, "`$&`")));
    const reasons = status.quiet.map(({ words }) => h("li", {}, h("bdi", {}, sentence(words))));
    return [
        panel("Why is it quiet?", reasons.length
            ? h("ul.reasons", {}, reasons)
            : h("p.soft", {}, "Nothing is holding it back. They may be talking about you elsewhere.")),
        humans.length > 0 && panel("In the house", h("ul.rows", {}, humans.map((human) =>
            h("li", { "data-key": human.name }, person(human.name), human.place && [" in ", foreign(human.place)],
                h("p.byline", {}, `${count(human.bots_near, "bot")} in earshot`))))),
    ];
}

/** @param {object} status From api/status. */
export function health(status) {
    const { lag_seconds: lag, pending, done } = status.events;
    return [
        panel("The lamps", links(status),
            figures([["Lag", `${number(lag)} s`], ["Waiting", number(pending)], ["Handled", number(done)]]),
            writeCap(status)),
        quiet(status),
    ];
}
