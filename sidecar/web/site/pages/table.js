// Any look-up as a plain table, for a handler that has no page of its own.
import { getPage } from "../lib/api.js";
import { coins, empty, foreign, heading, paged, panel, table, when } from "../lib/parts.js";
import { capitalised, percent, phrase } from "../lib/words.js";

const ROWS = 25;
const plain = (value) => foreign(Array.isArray(value) ? value.join(", ") : String(value));
const STYLES = { money: coins, percent, time: when, plain };

/**
 * @param {object} lookup One of the `tables` of handlers.js.
 * @returns {import("../app.js").Page}
 */
export function tablePage(lookup) {
    const cell = ({ key, style }) => (row) =>
        (row[key] === null || row[key] === undefined ? "" : STYLES[style](row[key]));
    const columns = Object.fromEntries(
        lookup.columns.map((column) => [capitalised(column.title.toLowerCase()), cell(column)]));
    return {
        section: lookup.route,
        refreshSeconds: 15,
        async draw({ route }) {
            const listing = await getPage(lookup.route, route.page, ROWS, route.parameters);
            return [
                heading(foreign(capitalised(lookup.name)), foreign(lookup.help)),
                panel(phrase("site.table.title"), paged(route, listing,
                    (rows) => table(rows, columns, (row) => rows.indexOf(row)),
                    empty("lantern", foreign(lookup.ifEmpty || phrase("site.table.empty")),
                        phrase("site.table.empty.advice")))),
            ];
        },
    };
}
