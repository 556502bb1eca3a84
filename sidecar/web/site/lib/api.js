// Asks the sidecar, and leaves it alone for as long as it asks to be.
import { queryString } from "./route.js";

const PATIENCE_MS = 15000;

export class ApiError extends Error {
    /**
     * @param {number} status HTTP's, or 0 if nothing answered.
     * @param {string} message
     */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** The latest answer that had a Retry-After. */
let refusal = { until: 0, error: null };

export function secondsToWait() {
    return Math.max(0, Math.ceil((refusal.until - Date.now()) / 1000));
}

async function request(path, parameters) {
    if (secondsToWait()) throw refusal.error;
    const query = queryString({ ...parameters, local: 1 }); // for the world's names in the realm's language
    let response;
    try {
        response = await fetch(`api/${path}${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    } catch {
        throw new ApiError(0, "");
    }
    // A proxy's error page is not JSON.
    const body = await response.json().catch(() => null);
    if (response.ok && body) return { body, hasMore: /rel="next"/.test(response.headers.get("Link") || "") };

    const error = new ApiError(response.ok ? 0 : response.status, (body && body.error) || "");
    const retryAfter = response.headers.get("Retry-After");
    if (retryAfter) refusal = { until: Date.now() + 1000 * Number(retryAfter) || Date.parse(retryAfter) || 0, error };
    throw error;
}

/**
 * @param {string} path Below api/.
 * @param {Object<string, *>} [parameters]
 * @returns {Promise<*>}
 */
export async function get(path, parameters = {}) {
    return (await request(path, parameters)).body;
}

/**
 * @typedef {{items: Array, hasMore: boolean}} Listing
 *
 * @param {string} path
 * @param {number} page From 1.
 * @param {number} limit
 * @param {Object<string, *>} [parameters]
 * @returns {Promise<Listing>}
 */
export async function getPage(path, page, limit, parameters = {}) {
    const offset = (page - 1) * limit;
    const { body, hasMore } = await request(path, { ...parameters, limit, offset });
    return { items: body, hasMore };
}

/** The same for a list that the sidecar pages from its end, and sends oldest first. */
export async function getNewest(path, page, limit, parameters = {}) {
    const listing = await getPage(path, page, limit, parameters);
    listing.items.reverse();
    return listing;
}

/** For what another handler offers, which may not be there. */
export const getOrNone = (path, parameters) => get(path, parameters).catch(() => []);
