// The pool: its workers, matches and leases, where bots get stuck, and each match's commands.
import { get, getNewest, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { backTo, byline, empty, foreign, heading, meter, paged, panel, person, table, tag, when }
    from "../lib/parts.js";
import { href, pageIn } from "../lib/route.js";
import { clockTime, number } from "../lib/words.js";

const MATCHES = 15;
const PLACES = 10;
const COMMANDS = 40;
const TONES = {
    running: "good", acting: "good", accepted: "good", failed: "bad", queued: "warn", reconnecting: "warn",
};

const stateTag = (state) => tag(state, TONES[state]);
const matchLink = (id, words = `No. ${id}`) => h("a", { href: href("match", { id }) }, words);
const botOf = (row) => (row.name ? person(row.name) : `guid ${row.bot}`);
const orElse = (items, draw, remark) => (items.length ? draw(items) : h("p.soft", {}, remark));

const workerList = (workers) => h("ul.rows", {}, workers.map((worker) => h("li", { "data-key": worker.identity },
    h("p.gauge", {}, h("b", {}, foreign(worker.identity)), `${worker.bots} of ${worker.capacity} bots`,
        meter(worker.bots / worker.capacity, "good")),
    byline(`round trip ${number(worker.latency_ms)} ms`, `heard ${number(worker.silent_ms)} ms ago`))));

const matchTable = (matches) => table(matches, {
    Match: (job) => matchLink(job.id, [`No. ${job.id}, `, foreign(job.profile)]),
    State: (job) => [stateTag(job.state), job.reason && byline(foreign(job.reason))],
    Bots: (job) => `${job.bots}${job.lost ? `, ${job.lost} lost` : ""}`,
    Tasks: (job) => [`${job.tasks_done} of ${job.tasks}`, meter(job.tasks_done / (job.tasks || 1), "good")],
    Begun: (job) => when(job.created_at),
}, (job) => job.id);

const leaseTable = (leases) => table(leases, {
    Bot: botOf,
    Match: (lease) => matchLink(lease.match),
    State: (lease) => stateTag(lease.state),
    Worker: (lease) => foreign(lease.worker || "none"),
    Epoch: (lease) => lease.epoch,
    "Tasks done": (lease) => lease.tasks_done,
}, (lease) => lease.bot);

const stuckTable = (places) => table(places, {
    Place: (place) => `${place.x}, ${place.y}, ${place.z} on map ${place.map}`,
    Times: (place) => number(place.times),
    Bots: (place) => number(place.bots),
    "Gave up": (place) => (place.gave_up ? tag(number(place.gave_up), "bad") : "0"),
    Latest: (place) => [matchLink(place.last_match), ", ", when(place.last_at)],
}, (place) => `${place.map} ${place.x} ${place.y}`);

function condition(status) {
    if (!status.running) return tag("not running", "warn");
    if (status.paused) return tag(`paused: ${status.paused}`, "warn");
    return tag(status.tick_ms === null ? "running" : `running, world tick ${status.tick_ms} ms`, "good");
}

/** @type {import("../app.js").Page} */
const pool = {
    section: "admin",
    refreshSeconds: 5,
    async draw({ route }) {
        const [status, stuck] = await Promise.all([
            get("pool/status", { limit: MATCHES }), getPage("pool/stuck", pageIn(route, "stuck"), PLACES),
        ]);
        const title = heading("The pool", "Bots hired away from their own devices, for a job.", condition(status));
        if (!status.running && !status.matches.length) {
            return [title, empty("signpost", "The hiring hall is shut.",
                "Set `enabled = on` under `[pool]`, reload, and run `hearsay pool start patrol`.")];
        }
        return [title, h("div.columns", {},
            h("div.stack", {},
                panel("Matches", status.matches.length ? matchTable(status.matches)
                    : empty("signpost", "Willing hands, and no work.", "Run `hearsay pool start patrol`.")),
                panel("Leases", orElse(status.leases, leaseTable, "Every bot is its own master just now.")),
                panel("Stuck places", paged(route, stuck, stuckTable, h("p.soft", {}, "No rock has won."), "stuck"))),
            panel("Workers", orElse(status.workers, workerList, "None is connected.")))];
    },
};

/** @type {import("../app.js").Page} */
const match = {
    section: "admin",
    refreshSeconds: 5,
    async draw({ route }) {
        const { id } = route.parameters;
        const commandTable = (commands) => table(commands, {
            When: (command) => when(command.created_at, clockTime),
            Bot: botOf,
            Command: (command) => command.command,
            Worker: (command) => foreign(command.worker || "set-up"),
            Epoch: (command) => command.epoch,
            Answer: ({ outcome }) => (outcome ? tag(outcome, TONES[outcome] || "warn") : tag("on its way")),
        }, (command) => command.id);
        return [
            backTo("pool", "The pool"),
            heading(id ? `Match no. ${id}` : "The latest match", "What each bot was told, and the game's answer."),
            panel("Commands", paged(route, await getNewest("pool/log", route.page, COMMANDS, { id }), commandTable,
                empty("signpost", "No orders yet.", "They begin when every place in the roster has a bot."))),
        ];
    },
};

export const pages = { pool, match };
export const link = { path: "pool", label: "Pool", rank: 90, isForAdmins: true };
