/* exported faintText */
// Run in the page by browser.py.

/** @returns {string[]} Each text whose contrast with the nearest plain background is under WCAG's 4.5. */
function faintText() {
    const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const channels = (colour) => {
        canvas.clearRect(0, 0, 1, 1);
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255);
    };
    const luminance = (colour) => {
        const [red, green, blue] = colour.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const backgroundOf = (element) => {
        const colour = channels(getComputedStyle(element).backgroundColor);
        return colour[3] === 1 ? colour : backgroundOf(element.parentElement);
    };
    const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

    return [...document.querySelectorAll("body *:not(noscript, .unseen)")].filter(hasText).flatMap((element) => {
        const pair = [channels(getComputedStyle(element).color), backgroundOf(element)].map(luminance);
        const contrast = (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
        return contrast < 4.5 ? [`${contrast.toFixed(2)}: ${element.textContent}`] : [];
    });
}
