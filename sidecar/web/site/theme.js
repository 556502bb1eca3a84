// Not a module, so that it runs before the first paint and a dark page never flashes white.
(() => {
    "use strict";
    const KEY = "hearsay-theme";
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
    const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

    /** @type {?string} Null follows the system. */
    let chosen = null;
    try {
        chosen = localStorage.getItem(KEY);
    } catch {
        // The browser forbids storage.
    }

    function apply() {
        const theme = chosen || systemTheme();
        const button = document.getElementById("theme");
        document.documentElement.dataset.theme = theme;
        if (button) button.setAttribute("aria-pressed", String(theme === "dark"));
    }

    function toggle() {
        const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
        chosen = other === systemTheme() ? null : other;
        apply();
        try {
            if (chosen) localStorage.setItem(KEY, chosen);
            else localStorage.removeItem(KEY);
        } catch {
            // The choice then lasts as long as the page.
        }
    }

    apply();
    systemIsDark.addEventListener("change", apply);
    document.addEventListener("DOMContentLoaded", () => {
        apply();
        document.getElementById("theme").addEventListener("click", toggle);
    });
})();
