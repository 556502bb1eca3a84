// Addresses within the site: #/path?name=value

/** @typedef {{path: string, parameters: Object<string, string>, page: number}} Route */

const LAST_PAGE = 100000;

/** @returns {Route} */
export function currentRoute() {
    const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
    const route = { path, parameters: Object.fromEntries(new URLSearchParams(query)) };
    return { ...route, page: pageIn(route, "page") };
}

/** The page number that this parameter holds, from 1. */
export function pageIn(route, parameter) {
    return Math.min(Math.max(parseInt(route.parameters[parameter], 10) || 1, 1), LAST_PAGE);
}

/**
 * @param {Object<string, *>} parameters Those that are empty or zero are left out.
 * @returns {string} With its question mark, or empty.
 */
export function queryString(parameters) {
    const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
    return query && `?${query}`;
}

/**
 * @param {string} path
 * @param {Object<string, *>} [parameters]
 */
export function href(path, parameters = {}) {
    return `#/${path}${queryString(parameters)}`;
}
