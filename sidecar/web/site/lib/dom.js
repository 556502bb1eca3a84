// Builds and updates elements. A string only ever becomes a text node or an attribute's value.

// Left in, one of these could reverse the rest of a line, or end the isolation around a name.
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

const isAbsent = (value) => value === null || value === undefined || value === false;

function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (isAbsent(value)) continue;
        if (name.startsWith("--")) element.style.setProperty(name, value);
        else if (typeof value === "function") element.addEventListener(name, value);
        else element.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity)) {
        if (!isAbsent(child)) element.append(child instanceof Node ? child : String(child).replace(BIDI_CONTROLS, ""));
    }
    return element;
}

function make(create, selector, attributes, children) {
    const [tag, ...classes] = selector.split(".");
    const element = fill(create(tag), attributes, children);
    if (classes.length) element.classList.add(...classes);
    return element;
}

/**
 * @param {string} selector A tag and its classes, as in "p.note".
 * @param {Object<string, *>} [attributes] A function listens for that event; "--name" is a CSS property.
 * @param {...*} children Nodes, text and arrays of them. Null, undefined and false are left out.
 * @returns {HTMLElement}
 */
export function h(selector, attributes = {}, ...children) {
    return make((tag) => document.createElement(tag), selector, attributes, children);
}

/** The same as h(), for drawings. */
export function svg(selector, attributes = {}, ...children) {
    return make((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, attributes, children);
}

function patch(old, fresh) {
    if (old.nodeType === Node.TEXT_NODE) {
        if (old.data !== fresh.data) old.data = fresh.data;
        return;
    }
    for (const name of old.getAttributeNames()) {
        if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
        if (old.getAttribute(name) === value) continue;
        if (name === "style") old.style.cssText = value; // the policy forbids setting the attribute
        else old.setAttribute(name, value);
    }
    patchChildren(old, fresh);
}

const likeness = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/**
 * Makes the children of `old` like those of `fresh`. Nodes with the same tag and data-key are kept, with
 * their listeners, so that focus, selection and scrolling survive an update.
 * @param {Element} old
 * @param {Element} fresh
 */
export function patchChildren(old, fresh) {
    const spare = [...old.childNodes];
    const wanted = [...fresh.childNodes].map((node) => {
        const index = spare.findIndex((candidate) => likeness(candidate) === likeness(node));
        if (index < 0) return node;
        const [kept] = spare.splice(index, 1);
        patch(kept, node);
        return kept;
    });
    spare.forEach((node) => node.remove());
    wanted.forEach((node, index) => {
        if (old.childNodes[index] !== node) old.insertBefore(node, old.childNodes[index] || null);
    });
}
